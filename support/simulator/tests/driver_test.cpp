// Modules and NVRTC. What each call returns is compared with a card's in libraries/probes/.

#include "simulator/tests/workbench.hpp"

using namespace testing;

TEST_CASE("a module's kernel migrates pages, and its mistakes are diagnosed at their lines") {
    const workbench bench;
    fs::copy(test_file("driver"), bench.path());
    bench.simcc({"-Wall", "program.c", "-lcuda", "-lnvrtc"});
    bench.simcc({"-ptx", "kernel.cu"});
    CHECK(bench.run({"kernel.ptx", "add", "SIM_COUNTS=counts.json"}).status == 42);
    CHECK_THAT(os::read_file(bench / "counts.json"), ContainsSubstring(std::to_string(2 << 20)));

    os::write_file(bench / "cooperative_groups.h", "#error a copy of the toolkit's\n");
    CHECK(bench.run({"nvrtc", "unmarked"}).status == 39 + 4 * 5);
    os::write_file(bench / "real.ptx", ".version 8.0\n.target sm_75\n");
    for (const auto& [arguments, cause, place] :
         {std::tuple{"kernel.ptx add overrun", "out of bounds", "kernel.cu:5\n"},
          {"nvrtc add overrun", "out of bounds", "kernel.cu:5\n"},
          {"kernel.ptx reverse", "kernel.cu:10", "kernel.cu:11"},
          {"kernel.ptx add hurry", "missing wait", "program.c:47\n"},
          {"kernel.ptx add destroy", "use after free", "program.c:47\n"},
          {"kernel.ptx add big", "unread launch error", "program.c:43\n"},
          {"kernel.ptx add copy", "`values`", "out of bounds at program.c:44\n"},
          {"kernel.ptx add value", "Argument 2 of the 2", "argument at program.c:43\n"},
          {"kernel.ptx add short", "a buffer of 12 bytes", "argument at program.c:41\n"},
          {"kernel.ptx add early", "InitializationError", "program.c:19 failed"},
          {"kernel.ptx absent", "invalid symbol", "program.c:31\n"},
          {"real.ptx add", "not supported", "program.c:28\n"}}) {
        CHECK_THAT(bench.run(split(arguments)).errors,
                   ContainsSubstring(cause) && ContainsSubstring(place));
    }
    os::write_file(bench / "cut.ptx", os::read_file(bench / "kernel.ptx").substr(0, 999));
    CHECK(bench.run({"cut.ptx", "add"}).status == 1);
}
