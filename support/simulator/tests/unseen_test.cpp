// Host threads that synchronise out of the simulator's sight are never accused.

#include "simulator/tests/workbench.hpp"

using namespace testing;

TEST_CASE("threads may synchronise through OpenMP, a pipe or an unwatched object") {
    const workbench bench;
    const words compile = {SIMCC_HOST_COMPILER, "-c", test_file("unseen/flag.cpp")};
    REQUIRE(os::run(compile, {.directory = bench.path()}).status == 0);
    for (const char* way :
         {"-Xcompiler -fopenmp", "-DPIPE=pipe(ends)", "-DPIPE=pipe2(ends,0)", "flag.o"}) {
        words flags = split(way);
        flags.insert(flags.end(), {"-O0", "-std=c++20", test_file("unseen/program.cu")});
        bench.simcc(flags);
        const os::process_result ended = bench.run();
        CAPTURE(way, ended.errors);
        CHECK(ended.status == 0);
        CHECK(ended.errors.empty());
    }
}
