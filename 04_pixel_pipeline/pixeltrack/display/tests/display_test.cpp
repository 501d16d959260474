#include "pixeltrack/display/display.hpp"

#include <algorithm>

#include "pixeltrack/cpu/reconstruct.hpp"
#include "pixeltrack/display/helix.hpp"
#include "pixeltrack/io/data_set.hpp"
#include "testing/testing.hpp"

namespace pixeltrack {
namespace {

std::filesystem::path builtin_data() {
    return testing::build_folder() / "data/builtin";
}

const event_products& first_event() {
    static const event_products made =
        reconstruct(read_conditions(builtin_data()), read_events(builtin_data()).front());
    return made;
}

std::size_t count_of(const std::string& text, const std::string& part) {
    std::size_t count = 0;
    for (auto at = text.find(part); at != std::string::npos; at = text.find(part, at + 1)) ++count;
    return count;
}

// Less the legend's one sample of each kind.
std::size_t curves_in(const std::string& svg) {
    return count_of(svg, "class=\"stray\"") + count_of(svg, "class=\"track\"") +
           count_of(svg, "class=\"leading\"") - 3;
}

os::process_result run_in(const os::scratch_folder& folder, const std::string& backend,
                          std::vector<std::string> command) {
    command.insert(command.begin(), testing::build_folder() / backend / "pixeltrack");
    return os::run(command, {.directory = folder.path()});
}

TEST_CASE("the drawn helices pass through their hits") {
    std::vector<float> first_misses_cm;
    std::vector<float> last_misses_cm;
    for (const track& each : first_event().tracks) {
        if (each.quality != track_quality::good) continue;
        const auto miss_cm = [&](int place) {
            const helix path(each.fit);
            const vector3& real = first_event().hits[each.hits[place]].position;
            const vector3 drawn = path.at(path.arc_to(real));
            return std::hypot(drawn.x - real.x, drawn.y - real.y, drawn.z - real.z);
        };
        first_misses_cm.push_back(miss_cm(0));
        last_misses_cm.push_back(miss_cm(each.hit_count - 1));
    }
    const auto most_are_within = [](const std::vector<float>& misses, float limit_cm) {
        return std::ranges::count_if(misses, [&](float miss) { return miss < limit_cm; }) >
               0.9 * misses.size();
    };
    // The fit is anchored at the first hit, and scattering blurs the rest. A pixel is 0.1 cm.
    CHECK(most_are_within(first_misses_cm, 0.01F));
    CHECK(most_are_within(last_misses_cm, 0.3F));
}

TEST_CASE("a track without curvature is a straight line") {
    const helix path({.phi = 0, .tip = 0.1F, .charge_over_pt = 0, .cot_theta = 2, .zip = 1});
    const vector3 end = path.at(10);
    CHECK((end.x == 10 && end.y == -0.1F && end.z == 21));
    CHECK(path.arc_to(end) == 10);
}

TEST_CASE("every good track is in all three views, whatever their order") {
    event_products event = first_event();
    const std::string svg = event_display(event, "Event");
    CHECK(curves_in(svg) == 3 * count_good(event.tracks));
    CHECK(count_of(svg, " tracks</title>") == 2 * event.vertices.size());
    CHECK(svg.size() < 700'000);
    std::ranges::reverse(event.tracks);
    CHECK((event_display(event, "Event") == svg));
}

TEST_CASE("an empty event has its axes, and the title stays text") {
    const std::string svg = event_display({}, "<script>&{}");
    CHECK_THAT(svg, ContainsSubstring("0 hits · 0 good tracks of 0 candidates · 0 vertices"));
    CHECK_THAT(svg, ContainsSubstring("x (cm)") && ContainsSubstring("&lt;script&gt;&amp;{}"));
    CHECK_THAT(svg, !ContainsSubstring("<script>"));
}

TEST_CASE("what has no position is left out, and counted") {
    event_products event;
    event.hits = {{.position = {3, 0, 0}}, {.position = {NAN, 1, INFINITY}}};
    event.vertices = {{.z = NAN}, {.z = 1.5F, .degrees_of_freedom = 4}};
    const track sound{.hit_count = 1, .quality = track_quality::good, .vertex = 1, .fit = {}};
    event.tracks.assign(5, sound);
    event.tracks[1].fit.phi = NAN;
    event.tracks[2].hits[0] = 2;
    event.tracks[3].hit_count = 7;
    event.tracks[4].hit_count = -1;

    const std::string svg = event_display(event, "Damaged");
    CHECK(curves_in(svg) == 3);
    CHECK_THAT(svg, ContainsSubstring("position: 4 tracks and 1 vertex"));
    CHECK_THAT(svg, ContainsSubstring("leading vertex: z = 1.50 cm, 5 tracks"));
    CHECK_THAT(svg, !ContainsSubstring("nan") && !ContainsSubstring("inf"));
}

TEST_CASE("--display writes the first event, the same on every back end") {
    const os::scratch_folder folder;
    REQUIRE(run_in(folder, "cpu", {"--display", "--fileEvents", "2"}).status == 0);
    const std::string svg = os::read_file(folder / "display.svg");
    CHECK(curves_in(svg) == 3 * count_good(first_event().tracks));

    const auto simulated = run_in(
        folder, "sim", {"--display", "new/a.svg", "--maxEvents", "1", "--managedOnly", "hits"});
    REQUIRE(simulated.status == 0);
    CHECK((os::read_file(folder / "new/a.svg") == svg));

    const auto none = run_in(folder, "cpu", {"--display", "--maxEvents", "0"});
    CHECK(none.status == 1);
    CHECK_THAT(none.errors, ContainsSubstring("there is no display"));
    CHECK((os::read_file(folder / "display.svg") == svg));
    CHECK(run_in(folder, "cpu", {"--display", "--empty"}).status == 2);
}

}  // namespace
}  // namespace pixeltrack
