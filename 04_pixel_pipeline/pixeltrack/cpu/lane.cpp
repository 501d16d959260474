// The cpu back end. Its modules do their work at once, so there is never anything to wait for.

#include "pixeltrack/scheduler/lane.hpp"

#include <stdexcept>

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

    void confirm_done() override {}

    event_summary summary(std::size_t event) const override {
        const event_products& made = events_[event].products;
        return {counts_of(made), count_good(made.tracks)};
    }

    event_products products(std::size_t event) const override { return events_[event].products; }

private:
    struct event_state {
        const raw_event* raw;
        std::vector<cluster> clusters;
        event_products products;
    };

    void run(module_id module, event_state& event) const {
        event_products& made = event.products;
        switch (module) {
            case module_id::beam_spot:
                break;  // it is in host memory already
            case module_id::clusters:
                cpu::unpack(setup_, *event.raw, made);
                event.clusters = cpu::find_clusters(made);
                break;
            case module_id::hits:
                made.hits = cpu::make_hits(setup_, event.clusters);
                break;
            case module_id::tracks:
                made.tracks = cpu::find_tracks(setup_, made.hits);
                break;
            case module_id::vertices:
                made.vertices = cpu::find_vertices(made.tracks);
                break;
        }
    }

    const conditions& setup_;
    std::vector<event_state> events_;
};

}  // namespace

std::string backend::description(const lane_settings& /*settings*/) {
    return "the CPU";
}

std::size_t backend::default_batch_size() {
    return 1;
}

std::vector<std::unique_ptr<lane>> backend::make_lanes(const conditions& setup,
                                                       const lane_settings& settings,
                                                       std::size_t count) {
    if (settings.variant != memory::variant::explicit_copies) {
        throw std::invalid_argument(
            "the cpu back end has one memory, so --memory has nothing to choose. "
            "Build with BACKEND=sim or BACKEND=gpu to compare variants");
    }
    std::vector<std::unique_ptr<lane>> lanes(count);
    for (auto& each : lanes) each = std::make_unique<cpu_lane>(setup);
    return lanes;
}

}  // namespace pixeltrack
