// What crosses the bus when a narrow cone reads a large map. It prints the table in the docs.

#include <cstdio>

#include "testing/testing.hpp"
#include "workload/tests/simulate.hpp"

namespace {

constexpr std::uint64_t map_bytes = 201ULL * 201 * 301 * 16;

struct crossing {
    std::uint64_t moved_bytes = 0;
    std::uint64_t remote_bytes = 0;
};

crossing cone(const char* way, const char* axis) {
    const testing::simulation run = testing::simulate("field/cone", {way, axis});
    CHECK(run.output == "10000\n");
    crossing found = {run.totals.total.h2d_bytes};
    // The counter is in pinned memory, and is all that a kernel writes.
    for (const trace::usage& each : trace::all_of<trace::usage>(run.records))
        if (each.written_bytes == 0) found.remote_bytes += each.remote_bytes;
    std::printf("%-8s along %s: %6.1f MiB moved, %4.0f KiB read in place (simulated)\n", way, axis,
                found.moved_bytes / 1048576.0, found.remote_bytes / 1024.0);
    return found;
}

}  // namespace

TEST_CASE("faults fetch the part of a map that a cone needs, and a mapping fetches none") {
    for (const char* axis : {"x", "z"}) {
        const crossing by_faults = cone("managed", axis);
        CHECK(by_faults.moved_bytes > 0);
        CHECK(by_faults.moved_bytes < map_bytes / 8);
        const crossing mapped = cone("advise", axis);
        CHECK(mapped.moved_bytes == 0);
        CHECK(mapped.remote_bytes > 0);
        CHECK(mapped.remote_bytes < by_faults.moved_bytes);
        CHECK(cone("prefetch", axis).moved_bytes >= map_bytes);
        CHECK(cone("texture", axis).moved_bytes == map_bytes);
    }
}
