#include <algorithm>
#include <cstring>

#include "field/grid.hpp"
#include "workbook/driver/driver.hpp"

using vector3 = algebra::vector3<float>;

using look_up_function = void(const field::grid& map, float low_mm, float high_mm,
                              const vector3* positions_mm, vector3* found, int count);
look_up_function look_up_in_software, look_up_by_texture;

const std::vector<driver::trial> driver::trials = {
    {2003, 1, "a narrow cone"},
    {259, 1, "a small map, read all over and at its first and last node"},
    {1, 1, "one position, exactly on a node of the first slice"}};

namespace {

struct scene {
    field::grid map;
    std::vector<vector3> positions_mm;
};

// Positions are multiples of 1/8 mm, so that rounding never decides which nodes surround one.
scene scene_for(int count) {
    scene made = {{{-35, 20, -48}, {5, 12.5, 6}, {7, 4, 10}}, std::vector<vector3>(count)};
    const std::vector<int> dice = driver::random_ints(3 * count, 1 << 20);
    const auto up_to = [&](int i, int axis, float most_mm) {
        return dice[3 * i + axis] % static_cast<int>(8 * most_mm + 1) / 8.f;
    };
    if (count == 1) {
        made.positions_mm = {{-25, 32.5, -48}};
    } else if (count < 1000) {
        for (int i = 0; i < count; ++i)
            made.positions_mm[i] =
                made.map.origin_mm + vector3{up_to(i, 0, 30), up_to(i, 1, 37.5), up_to(i, 2, 54)};
        made.positions_mm.front() = made.map.origin_mm;
        made.positions_mm.back() = made.map.origin_mm + vector3{30, 37.5, 54};
    } else {
        made.map = {{-300, -325, -600}, {10, 12.5, 8}, {61, 53, 151}};
        for (int i = 0; i < count; ++i) {
            const float x = up_to(i, 0, 300);
            const float reach = floorf(x / 10);
            made.positions_mm[i] = {x, up_to(i, 1, 2 * reach) - reach,
                                    200 + up_to(i, 2, 2 * reach) - reach};
        }
    }
    return made;
}

void compare(const char* way, const scene& asked, const std::vector<vector3>& found, float allowed,
             const char* question) {
    for (std::size_t i = 0; i < found.size(); ++i) {
        const vector3 at = asked.positions_mm[i];
        const auto truth = field::grid_view{asked.map}(algebra::cast<double>(at));
        const auto error = algebra::cast<double>(found[i]) - truth;
        driver::expect(
            fabs(error[0]) <= allowed && fabs(error[1]) <= allowed && fabs(error[2]) <= allowed,
            "%s gives a wrong field, in found[%zu]\n"
            "      expected  (%.4f, %.4f, %.4f), each within %.2g\n"
            "      observed  (%.4f, %.4f, %.4f)\nThe position is (%g, %g, %g) mm.\n%s",
            way, i, truth[0], truth[1], truth[2], allowed, found[i][0], found[i][1], found[i][2],
            at[0], at[1], at[2], question);
    }
}

// `nodes` is where the student's code finds the map.
std::vector<vector3> observed(look_up_function look_up, scene asked, const field::node* nodes) {
    const int count = asked.positions_mm.size();
    const driver::array positions_mm("positions_mm", driver::on_device, asked.positions_mm);
    const driver::array<vector3> found("found", driver::on_device, count);

    float low_mm = INFINITY;
    float high_mm = -INFINITY;
    for (const vector3& each : asked.positions_mm) {
        low_mm = std::min(low_mm, each[2]);
        high_mm = std::max(high_mm, each[2]);
    }
    asked.map.nodes = nodes;
    driver::observe([&] { look_up(asked.map, low_mm, high_mm, positions_mm, found, count); });
    return found.download();
}

}  // namespace

void driver::run(trial chosen) {
    scene asked = scene_for(chosen.size);
    // No real field is so rough, but here no wrong corner or weight can hide.
    const std::vector<float> values = random_floats(4 * asked.map.node_count());
    constexpr float largest_difference = 128;  // between two of those
    asked.map.nodes = reinterpret_cast<const field::node*>(values.data());

    const array<field::node> nodes("nodes", managed, asked.map.node_count());
    std::memcpy(nodes, values.data(), asked.map.size_bytes());
    compare("software", asked, observed(look_up_in_software, asked, nodes),
            1e-4f * largest_difference,
            "Check the weights in in_software. If they were right before you cut the map: does the"
            "\npart have its own origin, and a slice on each side of every position?");

    // Eight bits for the fraction on each of three axes, and twice that for how they are rounded.
    compare("the texture", asked, observed(look_up_by_texture, asked, asked.map.nodes),
            2 * 3 * largest_difference / 256,
            "Texel i covers the coordinates from i to i + 1. Where in it does its value belong?\n"
            "Does the part's count include the slice above the highest position?");
}
