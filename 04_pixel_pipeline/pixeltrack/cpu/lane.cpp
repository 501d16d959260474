// The cpu back end. Its modules do their work at once, so there is never anything to wait for.

#include "pixeltrack/scheduler/lane.hpp"

#include <malloc.h>

#include <chrono>
#include <stdexcept>
#include <utility>

#include "pixeltrack/cpu/reconstruct.hpp"

namespace pixeltrack {
namespace {

class cpu_lane final : public lane {
public:
    explicit cpu_lane(const conditions& setup) : setup_(setup) {}

    void start(std::span<const raw_event* const> events) override {
        events_.clear();
        for (const raw_event* raw : events) events_.push_back({raw, {}, {}});
    }

    void run(module_id module) override {
        for (event_state& event : events_) run(module, event);
    }

    bool fetch_results() override { return true; }

    void when_done(std::function<void()> wake) override { wake(); }

    void wait() override {}

    event_summary summary(std::size_t event) const override {
        const event_products& made = events_[event].products;
        return {counts_of(made), count_good(made.tracks)};
    }

    event_products products(std::size_t event) const override { return events_[event].products; }

    step_times take_step_times() override { return std::exchange(times_, {}); }

private:
    struct event_state {
        const raw_event* raw;
        std::vector<cluster> clusters;
        event_products products;
    };

    template <class function>
    void step(std::string_view name, function action) {
        using clock = std::chrono::steady_clock;
        const clock::time_point started = clock::now();
        action();
        add_time(times_, name, std::chrono::duration<double>(clock::now() - started).count());
    }

    void run(module_id module, event_state& event) {
        event_products& made = event.products;
        cpu::doublet_list pairs;
        switch (module) {
            case module_id::beam_spot:
                break;  // it is in host memory already
            case module_id::clusters:
                step("unpack", [&] { cpu::unpack(setup_, *event.raw, made); });
                step("clusters", [&] { event.clusters = cpu::find_clusters(made); });
                break;
            case module_id::hits:
                step("hits", [&] { made.hits = cpu::make_hits(setup_, event.clusters); });
                break;
            case module_id::tracks:
                step("doublets", [&] { pairs = cpu::find_doublets(made.hits); });
                step("ntuplets", [&] { made.tracks = cpu::find_ntuplets(made.hits, pairs); });
                step("fit", [&] { cpu::fit_tracks(setup_, made.hits, made.tracks); });
                step("quality", [&] { cpu::judge_quality(made.hits.size(), made.tracks); });
                break;
            case module_id::vertices:
                step("vertices", [&] { made.vertices = cpu::find_vertices(made.tracks); });
                break;
        }
    }

    step_times times_;
    const conditions& setup_;
    std::vector<event_state> events_;
};

}  // namespace

std::string backend::description(const lane_settings& /*settings*/) {
    return "the CPU";
}

std::string_view backend::kind_of_time() {
    return "measured";
}

std::size_t backend::default_batch_size(std::size_t /*lane_count*/) {
    return 1;
}

std::size_t backend::free_bytes(std::size_t /*lane_count*/) {
    return SIZE_MAX;
}

std::size_t backend::device_memory_bytes() {
    return 0;
}

void backend::mark(const char* /*name*/) {}

std::vector<std::unique_ptr<lane>> backend::make_lanes(const conditions& setup,
                                                       const lane_settings& settings,
                                                       std::size_t count) {
    if (settings.variant != memory::variant::explicit_copies) {
        throw std::invalid_argument(
            "the cpu back end has one memory, so --memory has nothing to choose. "
            "Build with BACKEND=sim or BACKEND=gpu to compare variants");
    }
    // By default malloc gives an event's lists back to the operating system, and the next event
    // takes a page fault for every 4 KiB of them. These two settings make it keep the memory.
    mallopt(M_MMAP_THRESHOLD, 32 << 20);
    mallopt(M_TRIM_THRESHOLD, 128 << 20);

    std::vector<std::unique_ptr<lane>> lanes(count);
    for (auto& each : lanes) each = std::make_unique<cpu_lane>(setup);
    return lanes;
}

}  // namespace pixeltrack
