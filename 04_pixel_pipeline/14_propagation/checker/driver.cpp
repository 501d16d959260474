#include "workbook/driver/driver.hpp"

#include "../flights.hpp"
#include "acts/events.hpp"
#include "acts/geometry/builder.hpp"
#include "acts/propagation/helix.hpp"
#include "acts/propagation/runge_kutta.hpp"
#include "field/field.hpp"

using namespace acts;
using driver::expect;

const std::vector<driver::trial> driver::trials = {{150, 4}, {1, 1}, {257, 2}};

static void check_journey(int i, const free_track<double>& start, const journey<double>& end) {
    const vector3<double> at = end.track.position;
    const double radius = hypot(at[0], at[1]);
    const bool is_at_a_wall =
        fabs(radius - 164) < 0.01 || fabs(fabs(at[2]) - half_length_mm) < 0.01;
    expect(end.ending == ending::left_detector && is_at_a_wall,
           "track %d did not leave the detector\n"
           "      expected  an end at radius 164 mm, or at |z| = 270 mm\n"
           "      observed  radius %.4g mm and z %.4g mm, after %d steps\n"
           "Does each step keep the limit's sign, and stay within it? Was the batch launched?",
           i, radius, at[2], end.steps);
    const double miss_mm = norm(at - helix(start).at(end.path_mm).position);
    expect(miss_mm <= 1e-3,
           "track %d strayed from its helix\n"
           "      expected  at most 0.001 mm\n"
           "      observed  %.3g mm, after %d steps\n"
           "Is a step with too large an error thrown away? Is the length returned the one taken?",
           i, miss_mm, end.steps);
}

static int modules_on_path(const detector<double>& geometry, const free_track<double>& start) {
    const runge_kutta_stepper<double, field::uniform> stepper{field::uniform{field_tesla}};
    return propagate(geometry, start, stepper, [](index_t, const journey<double>&) {}).modules;
}

void driver::run(trial chosen) {
    static const packed_detector<double> barrel = toy_barrel<double>().pack();
    // The slowest only just get out, and bend far too much for one step from wall to wall.
    const std::vector<free_track<double>> starts = generate_particles(
        {.events = unsigned(chosen.rounds), .tracks = unsigned(chosen.size), .least_pt = 0.1});
    const array tracks("tracks", on_device, starts);
    const array<journey<double>> journeys("journeys", on_device, starts.size());
    check(cudaMemset(journeys, 0, starts.size() * sizeof *journeys));
    std::vector<flight_batch> batches(chosen.rounds);
    for (int i = 0; i < chosen.rounds; ++i)
        batches[i] = {tracks + i * chosen.size, journeys + i * chosen.size, chosen.size};

    observe([&] {
        propagate_batches({barrel.bytes.data(), barrel.bytes.size(), barrel.layout}, batches.data(),
                          chosen.rounds);
    });

    const std::vector<journey<double>> ends = journeys.download();
    const detector<double> geometry = barrel.layout.view_of(barrel.bytes.data());
    double steps = 0;
    int short_of_modules = 0;
    for (std::size_t i = 0; i < ends.size(); ++i) {
        check_journey(i, starts[i], ends[i]);
        steps += ends[i].steps / double(ends.size());
        short_of_modules += ends[i].modules < modules_on_path(geometry, starts[i]);
    }
    if (chosen.size > 1) {
        expect(steps <= 35,
               "the steps are shorter than they need be\n"
               "      expected  at most 35 for each track, on average\n"
               "      observed  %.1f\n"
               "Does a step with a small error make the next one longer?\n"
               "Does one that the limit cut short leave the proposal alone?",
               steps);
        // Whether a track clips a module's edge can depend on where its steps fall.
        const int allowed = ends.size() / 100;
        expect(short_of_modules <= allowed,
               "tracks missed modules on their way\n"
               "      expected  at most %d of the %zu tracks\n"
               "      observed  %d\n"
               "Does a negative limit give a step backwards? Does each step stay within "
               "its limit?\nDid all of the geometry reach the GPU?",
               allowed, ends.size(), short_of_modules);
    }
}
