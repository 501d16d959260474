// Host threads that synchronise out of the simulator's sight are never accused.

#include "simulator/tests/workbench.hpp"

using namespace testing;

TEST_CASE("threads may synchronise through OpenMP, a pipe or an unwatched object") {
    const workbench bench;
    passed(os::run({SIMCC_HOST_COMPILER, "-c", test_file("unseen/flag.cpp")},
                   {.directory = bench.path()}));
    for (const char* way :
         {"-Xcompiler -fopenmp", "-DPIPE=pipe(ends)", "-DPIPE=pipe2(ends,0)", "flag.o"}) {
        words flags = split(way);
        flags.insert(flags.end(), {"-O0", "-std=c++20", test_file("unseen/program.cu")});
        bench.simcc(flags);
        CAPTURE(way);
        CHECK(passed(bench.run()).errors == "");
    }
}
