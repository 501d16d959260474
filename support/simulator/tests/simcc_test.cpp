// simcc as a replacement for nvcc: its flags, its refusals and its linking.

#include <csignal>

#include "simulator/tests/workbench.hpp"

using namespace testing;

// Makes plain.o, whose accesses the simulator cannot see.
static void compile_unwatched(const workbench& bench, const std::string& source) {
    os::write_file(bench / "plain.cpp", source);
    passed(os::run({SIMCC_HOST_COMPILER, "-c", "plain.cpp"}, {.directory = bench.path()}));
}

TEST_CASE("several files build in steps, with nvcc's everyday flags") {
    const workbench bench;
    os::write_file(bench / "my headers/kernel.h", "void launch(int* value);\n");
    os::write_file(bench / "kernel.cu",
                   "#include <kernel.h>\r\n"
                   "extern __device__ int base;\r\n"
                   "__global__ void set(int* value) { *value = base + AMOUNT; }\r\n"
                   "void launch(int* value) { set<<<1, 1>>>(value); }\r\n");
    os::write_file(bench / "base.cu",
                   "\xef\xbb\xbf__device__ int base = 40;\nint upper = toupper('a');\n");
    os::write_file(bench / "main.cpp",
                   "#include <cuda_runtime.h>\n#include <nvToolsExt.h>\n#include <kernel.h>\n"
                   "int main() { int* v; cudaMallocManaged(&v, 4); launch(v);\n"
                   "  cudaStreamSynchronize(cudaStreamPerThread); return *v; }\n");

    words flags = split(
        "-dc kernel.cu -DAMOUNT=2 -std=c++14 -O3 -arch=sm_80 -gencode arch=compute_70,code=sm_70 "
        "-lineinfo --use_fast_math -Xptxas -v -Werror all-warnings --default-stream per-thread "
        "-MMD -MP -I");
    flags.emplace_back("my headers");
    bench.simcc(flags);
    CHECK_THAT(os::read_file(bench / "kernel.d"),
               ContainsSubstring("kernel.o: kernel.cu") && ContainsSubstring("kernel.h"));
    passed(os::run({"ar", "rcs", "libkernel.a", "kernel.o"}, {.directory = bench.path()}));
    bench.simcc({"main.cpp", "base.cu", "-Imy headers", "-rdc=true", "-L.", "-lkernel", "-lcudart",
                 "-lnvToolsExt", "-o", "mine"});
    CHECK(bench.run({}, "mine").status == 42);
}

TEST_CASE("an unwatched copy of a template cannot hide accesses, wherever it stands") {
    const workbench bench;
    const std::string shared =
        "template <typename T> __attribute__((noinline)) void put(T* p) { *p = 1; }\n";
    compile_unwatched(bench, shared + "template void put(int*);\n");
    bench.build(shared + "int main() { int* v; cudaMalloc(&v, 4); put(v); }\n", {"plain.o"});
    CHECK_THAT(bench.run().errors, ContainsSubstring("host uses device memory at mine.cu:1"));
}

TEST_CASE("the runtime keeps its own copies of templates to itself") {
    const std::string symbols =
        os::run({"nm", "--defined-only", "--extern-only", build_folder() / "lib/libcudasim.a"})
            .output;
    REQUIRE_THAT(symbols, ContainsSubstring("__tsan_read4"));
    for (const std::string& symbol : split(symbols)) {
        if (symbol.starts_with("_Z"))
            CHECK_THAT(symbol, ContainsSubstring("cuda") || ContainsSubstring("nvtx") ||
                                   Catch::Matchers::Matches("_Z[0-9]+cu[A-Z].*"));
    }
}

TEST_CASE("an error in a rewritten line is shown at its own column") {
    const workbench bench;
    for (const std::string line :
         {"void f(int* p) { cudaMalloc(&p, oops); }", "void f() { k<<<1, 1>>>(oops); }",
          "void f() { cudaFree(nullptr); oops(); }"}) {
        CHECK_THAT(bench.try_compile("__global__ void k(int) {}\n" + line + "\n").errors,
                   ContainsSubstring("mine.cu:2:" + std::to_string(line.find("oops") + 1) + ":"));
    }
}

TEST_CASE("a number stays whole where it ends an initialiser") {
    passed(workbench().try_compile(
        "template <class T> struct s { T a = 1e-4; T b = .5; T c = 0x1p+2; };\ns<double> one;\n"));
}

TEST_CASE("a kernel's call of a header's host function is to be mended at the call") {
    const workbench bench;
    os::write_file(bench / "course.h", "inline void check() {}\n");
    CHECK_THAT(bench.try_compile("#include \"course.h\"\n__global__ void k() { check(); }").errors,
               ContainsSubstring("mine.cu:2: error") && !ContainsSubstring("course.h"));
}

TEST_CASE("a missing wait names the last work that wrote the bytes") {
    const workbench bench;
    bench.build(
        "__global__ void add(int* total) { atomicAdd(total, 1); }\n"
        "int main() { int* total; cudaMallocManaged(&total, 4);\n"
        "  cudaMemsetAsync(total, 0, 4); add<<<1, 1>>>(total); return *total; }\n");
    CHECK_THAT(bench.run().errors, ContainsSubstring("The kernel add from"));
}

TEST_CASE("what is not supported fails at build time, by name and with its line") {
    const workbench bench;
    for (const auto& [source, name] :
         {std::pair{"#include <cufft.h>", "cufft.h: the simulator does not support cuFFT\n  Try: "},
          {"#include <cub/agent/agent_scan.cuh>", "does not support this part of CUB"},
          {"#include <mine.h>", "mine.h: No such file"},
          {"void f() { cudaGraphAddMemAllocNode(); }", "cudaGraphAddMemAllocNode"},
          {"__device__ void f() { asm volatile(\"exit;\"); }", "inline PTX"},
          {"template <typename T> __device__ T zero;", "variable templates"},
          {"__global__ void k() { __shared__ int s = 0; }", "cannot have an initialiser"},
          {"__global__ void k() { __shared__ int s[20000]; }", "48 KiB"},
          {"__global__ void k(int n) { int a[n]; a[0] = 1; }", "variable length array"},
          {"__global__ void k() {} void f() { k<<1, 1>>(); }", "three angle brackets"},
          {"void f() { k<<<1, 1>>(); }", "not a whole launch"}}) {
        const os::process_result built = bench.try_compile("\n\n" + std::string(source) + "\n");
        CHECK(built.status != 0);
        CHECK_THAT(built.errors, ContainsSubstring("mine.cu:3") && ContainsSubstring(name));
    }
    CHECK_THAT(bench.try_compile("#ifdef __CUDA_ARCH__\nint only_on_device;\n#endif\n").errors,
               ContainsSubstring("mine.cu:2: warning"));
    os::write_file(bench / "mine.c", "\n#include <curand.h>\n");
    CHECK_THAT(bench.try_simcc({"-c", "mine.c"}).errors,
               ContainsSubstring("mine.c:2") && ContainsSubstring("this file is C\n  Try: "));
}

TEST_CASE("a crash and an unchecked error are noted with their lines, and keep their status") {
    const workbench bench;
    bench.build(R"(__global__ void divide(int* v) { *v = 5 / *v; }
        int main(int count, char**) {
            int* v;
            cudaMalloc(&v, 4), cudaMemset(v, 0, 4);
            if (count == 1) cudaMemPrefetchAsync(v, 4, 0);
            if (count == 2) divide<<<1, 1>>>(v);
            if (count == 3) cudaMemcpy((void*)4096, v, 4, cudaMemcpyDeviceToHost);
        })");
    const auto check = [&](const words& arguments, int status, const std::string& errors) {
        const os::process_result ended = bench.run(arguments);
        CHECK(ended.status == status);
        CHECK(ended.errors.substr(0, ended.errors.find('\n')) == errors);
    };
    check({}, 0,
          "note: cudaMemPrefetchAsync at mine.cu:5 failed with cudaErrorInvalidValue, and nothing "
          "checked it.");
    check({"SIM_FAIL=cudaMemPrefetchAsync"}, 0, "");
#ifdef __x86_64__  // other processors divide by zero without a signal
    check({"a"}, 128 + SIGFPE, "note: a kernel crashed at mine.cu:1");
#endif
    check({"a", "b"}, 128 + SIGSEGV, "note: host code crashed at mine.cu:7");
}

TEST_CASE("a read of shared memory that the block has not set is noted") {
    const workbench bench;
    bench.build(R"(__global__ void count(int* out, int way) {
            __shared__ int bins[4];
            if (blockIdx.x == 0 || way == 1) bins[2] = 0;
            if (way == 2) atomicAdd(&bins[2], 1);
            if (way == 3) bins[1] = 5;
            __syncthreads();
            out[way == 4 ? bins[2] & 7 : 0] = bins[2];
        }
        int main(int way, char**) {
            int* out;
            cudaMalloc(&out, 4);
            count<<<2, 1>>>(out, way);
        })");
    const auto read_at = [](const std::string& line) {
        return ContainsSubstring("note: unset read at mine.cu:" + line + "\n");
    };
    CHECK(bench.run({}).errors.empty());
    CHECK_THAT(bench.run({"a"}).errors, read_at("4"));

    const os::process_result beside_a_write = bench.run({"a", "b"});
    CHECK(beside_a_write.status == 0);
    CHECK_THAT(beside_a_write.errors,
               read_at("7") && ContainsSubstring("at offset 8 of `bins`, shared memory that its"));
    CHECK_THAT(bench.run({"a", "b", "c"}).errors,
               ContainsSubstring("out of bounds") && read_at("7"));
}

TEST_CASE("what an unwatched function writes to shared memory stays there") {
    const workbench bench;
    compile_unwatched(bench, "void set_unseen(int* number) { *number = 42; }\n");
    os::write_file(bench / "mine.cu", R"(__device__ void set_unseen(int* number);
        __global__ void parse(int* out) {
            __shared__ int number;
            set_unseen(&number);
            *out += number;
        }
        int main() {
            int* out;
            cudaMallocManaged(&out, 4);
            *out = 0;
            for (int i = 0; i < 2; ++i) parse<<<1, 1>>>(out);
            cudaDeviceSynchronize();
            return *out;
        })");
    bench.simcc({"mine.cu", "plain.o"});
    const os::process_result ended = bench.run({});
    CHECK(ended.status == 84);
    CHECK(ended.errors.empty());
}

TEST_CASE("a build in nvcc's several steps works, and a .c file is C") {
    const workbench bench;
    os::write_file(bench / "half.c",
                   "int half(int new) { void* p = &new; int* q = p; return *q / 2; }");
    os::write_file(bench / "twice.cu", "__device__ int twice(int x) { return FACTOR * x; }\n");
    os::write_file(bench / "mine.h", "extern \"C\" int half(int);\n__device__ int twice(int);\n");
    os::write_file(bench / "mine.cu", R"(#include "mine.h"
        __managed__ int value = 42;
        __global__ void k() { value = twice(value); }
        int main() { k<<<1, 1>>>(); cudaDeviceSynchronize(); return half(value); })");
    os::write_file(bench / "flags.rsp", "-I\"a folder\" \"-DFACTOR=(1 + 1)\"\n");
    std::filesystem::create_directory(bench / "objects");
    bench.simcc(split(
        "-forward-unknown-to-host-compiler --options-file flags.rsp -fno-common -t 0 -rdc=true "
        "--generate-code=arch=compute_80,code=[compute_80,sm_80] -dc twice.cu -odir objects"));
    for (const char* step :
         {"-M mine.cu -o mine.d", "-dc mine.cu", "-lib half.c objects/twice.o -o libmine.a",
          "-shared -dlink mine.o libmine.a -o device.o",
          "mine.o device.o -L. -lmine -lcudadevrt -lcublas -lcurand_static -lcuda"}) {
        bench.simcc(split(step));
    }
    CHECK(bench.run().status == 42);
    CHECK_THAT(os::read_file(bench / "mine.d"), ContainsSubstring("mine.o: mine.cu mine.h"));
}

TEST_CASE("a bad command line is refused with its cause") {
    const workbench bench;
    os::write_file(bench / "mine.cu", "int main() {}\n");
    for (const auto& [arguments, cause] : {std::pair{"", "no file to build"},
                                           {"absent.cu", "no file absent.cu"},
                                           {"mine.txt", "-x cu"},
                                           {"mine.cu -cuda", "-cuda is unknown"},
                                           {"mine.cu -lcufft", "library cufft"},
                                           {"mine.cu -shared", "shared library"},
                                           {"mine.cu -stdpar=multicore", "-ltbb"},
                                           {"mine.cu -arch=volta", "not an architecture"},
                                           {"mine.cu -o", "needs a value"},
                                           {"mine.cu -o mine.cu", "would overwrite"}}) {
        const os::process_result built = bench.try_simcc(split(arguments));
        CHECK(built.status == 1);
        CHECK_THAT(built.errors, ContainsSubstring(cause));
    }
}

TEST_CASE("gdb stops at a breakpoint in a kernel, and shows its variables", "[full]") {
    require_program("gdb");
    const workbench bench;
    os::write_file(bench / "mine.cu",
                   "__global__ void fill(int* v, int amount) {\n"
                   "    const int i = threadIdx.x;\n"
                   "    v[i] = amount;\n"
                   "}\n"
                   "int main() { int* v; cudaMalloc(&v, 32); fill<<<1, 8>>>(v, 77); }\n");
    bench.simcc({"-g", "mine.cu"});
    const os::process_result session =
        os::run({"gdb", "-nx", "-batch", "-ex", "break mine.cu:3 if i == 5", "-ex", "run", "-ex",
                 "print amount", "-ex", "print threadIdx.x", "a.out"},
                {.directory = bench.path(), .time_limit = std::chrono::minutes(2)});
    CAPTURE(session.errors);
    CHECK_THAT(session.output, ContainsSubstring("$1 = 77") && ContainsSubstring("$2 = 5"));
}
