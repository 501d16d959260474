#include "workbook/driver/driver.hpp"

#include <cstring>

#include "checking/chain.hpp"
#include "pixeltrack/modules/device_lane.hpp"

using namespace pixeltrack;
using namespace pixeltrack::checking;

condition_views share_conditions(const conditions& setup);
void release_conditions();

namespace {

template <class T>
void inspect(const std::string& name, const T* table, const std::vector<T>& values) {
    cudaPointerAttributes attributes = {};
    if (cudaPointerGetAttributes(&attributes, table) != cudaSuccess ||
        attributes.type != cudaMemoryTypeManaged) {
        expect_no("`" + name + "` is not managed memory\n" +
                  "The host and the kernels both read this table, through the same pointer.");
    }
    if (std::memcmp(table, values.data(), values.size() * sizeof(T)) != 0) {
        expect_no("`" + name + "` does not hold the " + std::to_string(values.size()) +
                  " entries that share_conditions was given\nIs all of it filled?");
    }
}

// The host's share of the reading.
void monitor(const condition_views& tables) {
    inspect("cabling", tables.cabling, detector().cabling);
    inspect("gain_ranges", tables.gains.ranges, detector().gains.ranges);
    inspect("gain_cells", tables.gains.cells, detector().gains.cells);
    inspect("modules", tables.geometry.modules, detector().geometry.modules);
}

}  // namespace

// A trial's size is the pile-up, and its rounds are events.
const std::vector<driver::trial> driver::trials = {{2, 3, "a job of three events"},
                                                   {0, 1, "a second job, of one event"}};

void driver::run(trial chosen) {
    skip_without_concurrent_access();
    batch events;
    for (int i = 0; i < chosen.rounds; ++i) events.push_back(generated(chosen.size, i));

    std::vector<event_products> found;
    observe([&] {
        const condition_views tables = share_conditions(detector());
        monitor(tables);
        std::unique_ptr<lane> worker = std::make_unique<device_lane>(
            0, 0, std::make_shared<device_conditions>(detector(), tables),
            lane_settings{.transfer = transfer_level::everything});
        for (const worked_event& event : events) {
            found.push_back(run_chain({&worker, 1}, {event}, 1).front());
            monitor(tables);
        }
        worker.reset();
        release_conditions();
    });
    expect_right(found, events);
}
