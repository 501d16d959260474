// A script that hands over a trace stands in for the GPU.

#include "simulator/calibration/experiments.hpp"
#include "testing/testing.hpp"
#include "trace/file.hpp"

TEST_CASE("calibration leaves out what a GPU did not report, and says why") {
    const os::scratch_folder folder;
    trace::writer file(folder / "trace", {.source = trace::origin::measured,
                                          .unobserved = {{trace::counter::gpu_faults, "hush"},
                                                         {trace::counter::kernels, "hush"}}});
    file.write(trace::faults{.processor = trace::cpu, .count = 3});
    file.finish({});
    testing::write_script(folder / "gpu", R"(cp "${0%/*}/trace" "$GPU_TRACE")");

    const calibration::result taken =
        calibration::run(folder / "gpu", calibration::experiments()[0]);
    CHECK(taken.found[calibration::cpu_faults] == 3);
    CHECK_FALSE(taken.found[calibration::gpu_faults]);
    CHECK_FALSE(taken.found[calibration::kernel_us]);
    CHECK_THAT(taken.notes.at(0),
               ContainsSubstring("Kernels and GPU faults were not counted: hush"));
}
