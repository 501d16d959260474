// The kernels against the serial code, bit for bit. This file is built for sim and for gpu.

#include <algorithm>
#include <bit>
#include <catch2/catch_test_macros.hpp>
#include <catch2/generators/catch_generators.hpp>
#include <catch2/generators/catch_generators_range.hpp>
#include <cstdlib>
#include <random>

#include "checking/odd_events.hpp"
#include "pixeltrack/cpu/reconstruct.hpp"
#include "pixeltrack/physics/quality.hpp"
#include "pixeltrack/scheduler/scheduler.hpp"

using namespace pixeltrack;
using namespace pixeltrack::tests;

namespace {

struct collector final : result_sink {
    explicit collector(std::size_t event_count)
        : summaries(event_count), products(event_count), refusals(event_count) {}

    void finished(std::uint64_t event, const lane& source, std::size_t place) override {
        summaries[event] = source.summary(place);
        products[event] = source.products(place);
    }
    void refused(std::uint64_t event, const std::string& reason) override {
        refusals[event] = reason;
    }

    std::vector<event_summary> summaries;
    std::vector<event_products> products;
    std::vector<std::string> refusals;
};

struct arrangement {
    std::size_t batch_size = 1;
    std::size_t lane_count = 1;
    memory::variant variant = memory::variant::explicit_copies;
    std::set<managed_part> parts = lane_settings{}.parts;
    bool separate_arrays = true;  // so that the simulator and compute-sanitizer see their bounds
    std::size_t expected_batch_size = 1;
};

collector run_kernels(const conditions& setup, const std::vector<raw_event>& events,
                      const arrangement& how) {
    const lane_settings settings{.variant = how.variant,
                                 .parts = how.parts,
                                 .transfer = transfer_level::everything,
                                 .batch_size = how.expected_batch_size,
                                 .separate_arrays = how.separate_arrays};
    const auto lanes = backend::make_lanes(setup, settings, how.lane_count);
    collector results(events.size());
    run_job({events, events.size(), {}, how.batch_size, how.lane_count}, lanes, results);
    return results;
}

// The index of the first element whose bytes differ, or -1.
template <class T>
int first_difference(const std::vector<T>& a, const std::vector<T>& b) {
    using bytes = std::array<unsigned char, sizeof(T)>;
    const auto [in_a, in_b] = std::mismatch(
        a.begin(), a.end(), b.begin(), b.end(),
        [&](const T& x, const T& y) { return std::bit_cast<bytes>(x) == std::bit_cast<bytes>(y); });
    return in_a == a.end() && in_b == b.end() ? -1 : static_cast<int>(in_a - a.begin());
}

void check_same(event_products got, event_products wanted) {
    std::sort(got.tracks.begin(), got.tracks.end(), has_earlier_hits);
    std::sort(wanted.tracks.begin(), wanted.tracks.end(), has_earlier_hits);
    CHECK(first_difference(got.digis, wanted.digis) == -1);
    CHECK(first_difference(got.errors, wanted.errors) == -1);
    CHECK(first_difference(got.hit_of_digi, wanted.hit_of_digi) == -1);
    CHECK(first_difference(got.hits, wanted.hits) == -1);
    CHECK(first_difference(got.tracks, wanted.tracks) == -1);
    CHECK(first_difference(got.vertices, wanted.vertices) == -1);
}

void check_against_serial(const conditions& setup, const std::vector<raw_event>& events,
                          const arrangement& how = {}) {
    const collector results = run_kernels(setup, events, how);
    for (std::size_t event = 0; event < events.size(); ++event) {
        CAPTURE(event, how.batch_size);
        const event_products wanted = reconstruct(setup, events[event]);
        CHECK(results.refusals[event].empty());
        CHECK(results.summaries[event].counts == counts_of(wanted));
        CHECK(results.summaries[event].good_tracks == count_good(wanted.tracks));
        check_same(results.products[event], wanted);
    }
}

}  // namespace

TEST_CASE("the kernels match the serial code, however the events are batched") {
    const std::vector events{generated(5, 0), generated(0, 1), generated(20, 2), generated(2, 3)};
    check_against_serial(detector(), events, GENERATE(arrangement{1, 1}, arrangement{3, 2}));
}

TEST_CASE("lanes take turns in a workspace, even as it grows") {
    std::vector<raw_event> events(14);
    for (int i = 0; i < 14; ++i) events[i] = generated(i == 9 ? 4 : 0, i);
    events[11] = dense_jet(6);  // it needs far more than its words suggest
    const arrangement how{.lane_count = 6, .separate_arrays = false, .expected_batch_size = 64};
    REQUIRE(workspace_count(how.lane_count, how.expected_batch_size) == 4);
    check_against_serial(detector(), events, how);
}

TEST_CASE("a recorded graph serves other events, and is given up when the room changes") {
    // The first event sets the room for the next six, and the jet for those after it.
    std::vector events{generated(3)};
    for (int i = 0; i < 5; ++i) events.push_back(generated(0, i));
    events.insert(events.end(), {raw_event{}, dense_jet(6)});
    for (int i = 0; i < 6; ++i) events.push_back(generated(0, i));
    check_against_serial(detector(), events, {.separate_arrays = false});
}

TEST_CASE("every variant gives the same results", "[managed]") {
    const auto variant = GENERATE(from_range(memory::all_variants));
    CAPTURE(memory::name(variant));
    check_against_serial(detector(), {generated(2, 0), generated(5, 1), {}}, {2, 1, variant});
}

TEST_CASE("managed workspaces can be shared, and serve graphs", "[managed]") {
    arrangement how{.lane_count = GENERATE(1U, 5U),
                    .variant = memory::variant::prefetch_advise,
                    .separate_arrays = false,
                    .expected_batch_size = 64};
    if (how.lane_count > 1) how.parts = parts_up_to(managed_part::hits);
    check_against_serial(detector(), std::vector(7, generated(0)), how);
}

TEST_CASE("managed and explicit modules work together", "[managed]") {
    const auto last = GENERATE(managed_part::conditions, managed_part::hits);
    check_against_serial(detector(), {generated(2)},
                         {1, 1, memory::variant::prefetch_advise, parts_up_to(last)});
}

TEST_CASE("any one module can be managed alone", "[managed]") {
    using enum managed_part;
    const managed_part part = GENERATE(beam_spot, hits, vertices);
    check_against_serial(
        detector(), {generated(0)},
        {.variant = memory::variant::prefetch_advise, .parts = std::set<managed_part>{part}});
}

TEST_CASE("the kernels match on odd events, alone and in one batch") {
    std::vector<raw_event> events;
    for (odd_event& event : odd_events()) events.push_back(std::move(event.raw));
    events.push_back(dense_jet(9));
    events.push_back(scattered(generated(5), 2));
    events.push_back(corrupted(generated(5), 3));
    check_against_serial(detector(), events, {GENERATE(1U, 64U)});
}

TEST_CASE("clusters are whole wherever the modules begin, and however large they are") {
    // The sizes straddle the tiles and the shared memory of kernels/clusters.cu.
    std::mt19937 random(1);
    std::vector<raw_event> events;
    for (const int size : {1, 383, 384, 385, 1023, 1024, 1025, 2100}) {
        std::vector<fired_pixel> pixels;
        for (const auto& [module, count] : {std::pair{700, size}, {701, 3}, {702, size}}) {
            for (int i = 0; i < count; ++i) {
                // The four corners, where the addresses of rows, columns and modules meet.
                const int row = (rows_per_module - 20 + random() % 40) % rows_per_module;
                const int column = (columns_per_module - 30 + random() % 60) % columns_per_module;
                pixels.push_back({module, row, column, random() % 2 == 0 ? bright : dim});
            }
        }
        events.push_back(event_of(pixels));
    }
    check_against_serial(detector(), events, {GENERATE(1U, 8U)});
}

TEST_CASE("many lanes ask CUDA for more queues, unless the user has chosen") {
    const char* const name = "CUDA_DEVICE_MAX_CONNECTIONS";
    const auto after_making = [&](std::size_t lane_count) -> std::string {
        backend::make_lanes(detector(), {}, lane_count);
        const char* value = std::getenv(name);
        return value != nullptr ? value : "";
    };
    unsetenv(name);
    CHECK(after_making(4).empty());
    CHECK(after_making(6) == "12");
    CHECK(after_making(20) == "12");
    unsetenv(name);
    CHECK(after_making(20) == "32");
    unsetenv(name);
}

TEST_CASE("the kernels match on a chain of six hits") {
    const staged_event staged = six_hit_chain();
    check_against_serial(staged.setup, {staged.raw});
}

TEST_CASE("a barrel hit at z = 0 leads to the disks of both ends") {
    const staged_event staged = fork_at_zero();
    const event_products made = reconstruct(staged.setup, staged.raw);
    REQUIRE(made.hits.at(0).position.z == 0);
    REQUIRE(made.tracks.size() == 2);
    check_against_serial(staged.setup, {staged.raw});
}

TEST_CASE("storage grows for pile-up 200", "[full]") {
    check_against_serial(detector(), {generated(200), generated(5)});
}

TEST_CASE("an absurd event is refused, and the rest of its batch is not", "[full]") {
    const std::vector events{generated(2, 0), too_many_doublets(), generated(2, 1)};
    const collector results = run_kernels(detector(), events, {3});
    CHECK(results.refusals ==
          std::vector<std::string>{"", "it has more than 33554432 doublets", ""});
    check_same(results.products[0], reconstruct(detector(), events[0]));
    check_same(results.products[2], reconstruct(detector(), events[2]));
}
