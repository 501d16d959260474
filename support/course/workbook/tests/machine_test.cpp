// Checks on machines that are not in order: the verdict must blame whoever is at fault.

#include <cstdlib>

#include "workbook/loop/check.hpp"
#include "workbook/tests/known_files.hpp"

using namespace workbook;
using testing::write_script;

namespace {

const std::string name = "first_kernel";

// The verdict on the solution with `code` before its launch. The GPU's stand-in is the simulator
// with `settings`, which crashes as a GPU would instead of giving a diagnosis. ON_GPU tells the two
// apart in the code.
std::string verdict_on_gpu(const std::string& settings, const std::string& code = "") {
    const std::string source = solution_with(code);
    const fs::path real = fs::absolute(enter_root()) / "exercises" / name;
    const os::scratch_folder build;
    const fs::path parts = build / "exercises" / name;
    const std::string compile = os::read_file(real / "sim.compile");
    os::write_file(parts / "sim.compile", compile + "-DON_GPU=0\n");
    os::write_file(parts / "gpu.compile", compile + "-DON_GPU=1\n");
    fs::create_symlink(real / "test", parts / "test");
    fs::create_directory_symlink(real / "../../bin", build / "bin");
    fs::copy(real / "sim.link", parts);
    os::write_file(parts / "gpu.link",
                   (build / "link").string() + "\n" + os::read_file(real / "sim.link"));
    write_script(build / "link",
                 "\"$@\" && for made; do :; done && mv $made $made.real && cp ${0%/*}/gpu $made");
    write_script(build / "gpu", "env MANAGED=on " + settings + R"( $0.real 2> $0.errors
        status=$?
        grep -q '^simulator: ' $0.errors && kill -SEGV $$
        cat $0.errors >&2
        exit $status)");

    const std::string managed = grading::variable("MANAGED");
    setenv("MANAGED", "on", 1);
    const verdict given = check_source(exercise_named(name), source,
                                       {.build = build.path(), .use_nvcc = false, .use_gpu = true});
    setenv("MANAGED", managed.empty() ? "on" : managed.c_str(), 1);
    return given.text;
}

const std::string with_managed = "int* flag; check(cudaMallocManaged(&flag, sizeof(int)));";

}  // namespace

TEST_CASE("an nvcc that cannot compile costs a check only its note") {
    const sandbox student;
    const fs::path nvcc = student.home() / "nvcc";
    write_script(nvcc, "echo 'error: #error -- unsupported GNU version!' >&2; exit 1");
    const auto check = [&](const std::string& backend) {
        return student
            .make({"check", "EX=" + name, "FILE=" + solution_file().string(), "BACKEND=" + backend,
                   "NVCC=" + nvcc.string()})
            .output;
    };
    const auto cause = ContainsSubstring("unsupported GNU version");
    CHECK_THAT(check("sim"), ContainsSubstring("PASS  ") && cause);
    CHECK_THAT(check("gpu"), ContainsSubstring("CANNOT RUN") && cause);

    // This one gets through make's trial, and no further.
    write_script(nvcc, "case \"$*\" in *probe.cu*) ;; *) exit 1 ;; esac");
    CHECK_THAT(check("sim"), ContainsSubstring("CANNOT RUN") && !ContainsSubstring("NOT YET"));
}

TEST_CASE("a GPU that is full, from the start or later, gives no verdict") {
    CHECK_THAT(verdict_on_gpu("SIM_FAIL=cudaMalloc:1:cudaErrorMemoryAllocation"),
               StartsWith("CANNOT RUN") && ContainsSubstring("no room for"));
    // What is taken here stands for another user's memory.
    CHECK_THAT(verdict_on_gpu("SIM_DEVICE_MEMORY=16M",
                              "for (void* taken; ON_GPU;) check(cudaMalloc(&taken, 4 << 20));"),
               StartsWith("CANNOT RUN") && ContainsSubstring("ran out of memory"));
}

TEST_CASE("a GPU without managed memory leaves the verdict to the simulator, if the file uses it") {
    const std::string virtual_gpu = "SIM_FAIL=cudaMallocManaged:1:cudaErrorNotSupported";
    CHECK_THAT(verdict_on_gpu(virtual_gpu, with_managed + "check(cudaFree(flag));"),
               StartsWith("PASS") && ContainsSubstring("not run on the GPU: it has no managed"));
    CHECK_THAT(verdict_on_gpu(virtual_gpu), ContainsSubstring("right on the GPU too"));
}

TEST_CASE("a mistake that shows only on a sound GPU is still the student's") {
    CHECK_THAT(verdict_on_gpu("", "factor += ON_GPU;"),
               StartsWith("NOT YET") && ContainsSubstring("results are wrong"));
    CHECK_THAT(verdict_on_gpu("", "if (void* all; ON_GPU) check(cudaMalloc(&all, 1UL << 50));"),
               StartsWith("NOT YET") && ContainsSubstring("cudaErrorMemoryAllocation"));
}

TEST_CASE("a crash on a GPU that cannot take page faults is explained by the simulator") {
    const std::string early_touch =
        with_managed +
        "scale<<<1, 1>>>(values, 0, factor); check(cudaGetLastError()); *flag = 1;"
        "check(cudaFree(flag));";
    CHECK_THAT(verdict_on_gpu("SIM_PLATFORM=wsl", early_touch),
               StartsWith("NOT YET") && ContainsSubstring("wsl platform says why") &&
                   ContainsSubstring("first_kernel.cu:") && !ContainsSubstring("Segmentation"));
}

TEST_CASE("an error that only a broken GPU gives is not the student's", "[full]") {
    CHECK_THAT(verdict_on_gpu("SIM_FAIL=launch:1:cudaErrorNoKernelImageForDevice"),
               StartsWith("CANNOT RUN") && ContainsSubstring("NoKernelImage"));
    CHECK_THAT(verdict_on_gpu("SIM_FAIL=launch:1:cudaErrorNotSupported"),
               StartsWith("PASS") && ContainsSubstring("not run on the GPU"));
}

TEST_CASE("a link to simcc takes the runtime that is beside the link") {
    const os::scratch_folder build;
    fs::create_directories(build / "bin");
    fs::create_symlink(fs::absolute(enter_root()) / "bin/simcc", build / "bin/simcc");
    os::write_file(build / "mine.cu", "int main() {}");
    const auto link = [&] {
        return os::run({build / "bin/simcc", build / "mine.cu", "-o", build / "mine"});
    };
    CHECK(link().status == 0);
    fs::create_directories(build / "include/simcc");
    CHECK_THAT(link().errors, ContainsSubstring("lib/libcudasim.a is missing"));
}

TEST_CASE("a workspace checks with the tools that the install has built", "[full]") {
    if (enter_root() != "build" || fs::is_symlink("Makefile"))
        SKIP("this is not an install's build");
    const os::scratch_folder workspace;
    REQUIRE(os::run({"make", "workspace", "TO=" + workspace.path().string()}).status == 0);
    const os::process_result result =
        os::run({"make", "check", "BACKEND=sim", "NVCC=no-nvcc", "EX=" + name,
                 "FILE=" + solution_file().string()},
                {.environment = {{"WORKBOOK_HOME", {}}}, .directory = workspace.path()});
    CHECK_THAT(result.output, StartsWith("PASS"));
    for (const char* part : {"bin/workbook", "lib/libcudasim.a", "exercises/first_kernel/test"})
        CHECK(fs::is_symlink(workspace / "build" / part));
}
