// What simcc itself does for Thrust and for -stdpar. programs_test.cpp has Thrust's results.

#include <nlohmann/json.hpp>

#include "simulator/tests/workbench.hpp"

using namespace testing;

TEST_CASE("without CCCL, only a program that uses it is refused, with the remedy") {
    const workbench bench;
    fs::create_directories(bench / "bin");
    fs::create_directories(bench / "include");
    fs::copy_file(build_folder() / "bin/simcc", bench / "bin/simcc");
    fs::create_directory_symlink(build_folder() / "include/simcc", bench / "include/simcc");
    const auto preprocess = [&](const std::string& header) {
        os::write_file(bench / "mine.cpp", "#include <" + header + ">\n");
        return os::run({bench / "bin/simcc", "-stdpar", "-E", "mine.cpp"},
                       {.directory = bench.path()});
    };
    CHECK(preprocess("cuda_runtime.h").status == 0);
    for (const char* header : {"thrust/sort.h", "cuda/barrier", "nv/target", "execution"}) {
        CHECK_THAT(preprocess(header).errors,
                   ContainsSubstring("mine.cpp:1") && ContainsSubstring("Try: make deps"));
    }
}

TEST_CASE("as under nvcc, Thrust's kernels cannot call what is for the host", "[full]") {
    require_cccl();
    const workbench bench;
    os::write_file(bench / "mine.cu", R"(#include <thrust/execution_policy.h>
        #include <thrust/sort.h>
        struct row { int key; bool operator<(const row& other) const { return key < other.key; } };
        void f(row* rows, int* keys) {
            thrust::for_each(thrust::device, keys, keys + 9, [](int& key) { ++key; });
            thrust::for_each(thrust::host, keys, keys + 9, [](int& key) { --key; });
            thrust::sort(thrust::device, rows, rows + 9);
        })");
    const os::process_result built = bench.try_simcc({"-c", "-O0", "mine.cu"});
    CHECK(built.status == 1);
    CHECK_THAT(built.errors,
               ContainsSubstring("mine.cu:3: error: an algorithm on the device") &&
                   ContainsSubstring("mine.cu:5: error: an algorithm on the device") &&
                   !ContainsSubstring("mine.cu:6"));
}

TEST_CASE("-stdpar runs the parallel algorithms as kernels, on a managed heap", "[full]") {
    require_cccl();
    const workbench bench;
    bench.simcc(
        {"-stdpar", "-std=c++20", "-Xcompiler", "-Wall,-Wextra", test_file("stdpar/program.cpp")});
    const auto check_runs = [&](const words& settings) {
        CAPTURE(settings);
        CHECK(passed(bench.run(settings)).errors == "");
    };
    for (const char* platform : {"SIM_PLATFORM=linux", "SIM_PLATFORM=wsl", "SIM_PLATFORM=hmm"}) {
        check_runs({platform, "algorithms"});
        check_runs({platform, "every_kind_of_block"});
    }

    check_runs({"SIM_COUNTS=counts.json", "round_trip"});
    const auto counts = nlohmann::json::parse(os::read_file(bench / "counts.json"));
    CHECK(counts["h2d_bytes"] == 4 << 20);
    CHECK(counts["d2h_bytes"] == 4 << 20);

    for (const char* name : {"local_by_reference", "global_array"}) {
        CHECK_THAT(bench.run({name}).errors, ContainsSubstring("kernel uses host memory at") &&
                                                 ContainsSubstring("Try: capture by value"));
        check_runs({"SIM_PLATFORM=hmm", name});
    }
    CHECK_THAT(bench.run({"past_the_end"}).errors, ContainsSubstring("out of bounds at"));
}
