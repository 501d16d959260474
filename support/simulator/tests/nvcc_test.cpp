// simcc refuses what nvcc refuses, and nothing else. The programs are in nvcc/, as text so that the
// linters leave them alone. Their comments say what the next line must bring:
//
//   // refused: PART OF THE MESSAGE
//   // warned: PART OF THE MESSAGE

#include "testing/nvcc.hpp"

#include <map>

#include "simulator/tests/workbench.hpp"

using namespace testing;

namespace {

const words relaxed_flags = {"-std=c++20", "--expt-relaxed-constexpr", "--extended-lambda"};

words with(words first, const words& second) {
    first.insert(first.end(), second.begin(), second.end());
    return first;
}

// By "LINE: error" or "LINE: warning".
using messages = std::map<std::string, std::string>;

messages expected_in(const std::string& source) {
    messages expected;
    for (int next_number = 1; const std::string& line : lines_of(source)) {
        ++next_number;
        for (const auto& [mark, kind] :
             {std::pair<std::string, std::string>{"// refused: ", "error"},
              {"// warned: ", "warning"}}) {
            if (const std::size_t at = line.find(mark); at != line.npos)
                expected[std::to_string(next_number) + ": " + kind] = line.substr(at + mark.size());
        }
    }
    return expected;
}

messages given_in(const std::string& errors) {
    messages given;
    std::string key;
    for (const std::string& line : lines_of(errors)) {
        for (const std::string kind : {"error", "warning"}) {
            if (line.find(": " + kind + ": ") == line.npos) continue;
            key = std::to_string(std::strtol(line.c_str() + line.find(':') + 1, nullptr, 10)) +
                  ": " + kind;
        }
        if (!key.empty()) given[key] += line + "\n";
    }
    return given;
}

void check_simcc(const std::string& name, const words& flags) {
    const workbench bench;
    const std::string source = os::read_file(test_file("nvcc/" + name));
    os::write_file(bench / "mine.cu", source);
    const os::process_result built = bench.try_simcc(with({"-dc", "mine.cu"}, flags));
    CAPTURE(name, flags, built.errors);
    const bool is_refused = source.find("// refused: ") != source.npos;
    CHECK(built.status == (is_refused ? 1 : 0));
    CHECK(std::filesystem::exists(bench / "mine.o") == !is_refused);

    messages given = given_in(built.errors);
    for (const auto& [key, part] : expected_in(source)) {
        CAPTURE(key);
        CHECK_THAT(given[key], ContainsSubstring(part));
        given.erase(key);
    }
    for (const auto& [key, message] : given) CHECK_THAT(message, ContainsSubstring("leaves this"));
}

os::process_result try_nvcc(const std::string& source, const words& flags) {
    const workbench bench;
    os::write_file(bench / "mine.cu", source);
    return os::run(with({nvcc(), "-dc", "mine.cu"}, flags), {.directory = bench.path()});
}

}  // namespace

TEST_CASE("code that uses the other side's is refused, with its line", "[nvcc]") {
    check_simcc("refused.txt", {});
    check_simcc("accepted.txt", {});
    check_simcc("relaxed.txt", relaxed_flags);
}

TEST_CASE("the same is refused without optimisation", "[nvcc][full]") {
    check_simcc("refused.txt", {"-G"});
    check_simcc("accepted.txt", {"-G"});
    check_simcc("relaxed.txt", with(relaxed_flags, {"-G"}));
}

TEST_CASE("a host function that nvcc only warns of stops the kernel that gets to it", "[nvcc]") {
    const workbench bench;
    bench.build(R"(int twice(int x) { return 2 * x; }
        __host__ __device__ int pick(int way) {
            if (way == 2) return twice(way);
            return way == 3 ? std::rand() : 0;
        }
        __global__ void k(int* out, int way) { *out = pick(way); }
        int main(int way, char**) {
            int* out;
            cudaMalloc(&out, 4);
            k<<<1, 1>>>(out, way + 0 * (pick(2) + pick(3)));
            return cudaFree(out);
        })",
                {"-w"});
    CHECK(bench.run().status == 0);
    CHECK_THAT(bench.run({"a"}).errors, ContainsSubstring("host function on device at mine.cu:1") &&
                                            ContainsSubstring("reached from mine.cu:3"));
    CHECK_THAT(bench.run({"a", "b"}).errors,
               ContainsSubstring("host function on device at mine.cu:4"));
}

TEST_CASE("a refusal stands when the object comes from ccache", "[nvcc]") {
    require_program("ccache");
    const workbench bench;
    os::write_file(bench / "mine.cu", "void f() {}\n__global__ void k() { f(); }\n");
    const os::process_options cached = {
        .environment = {{"SIMCC_CACHE", "ccache"}, {"CCACHE_DIR", bench / "cache"}},
        .directory = bench.path()};
    for (int turn = 0; turn < 2; ++turn) {
        CHECK_THAT(os::run({build_folder() / "bin/simcc", "-c", "mine.cu"}, cached).errors,
                   ContainsSubstring("mine.cu:2: error: the kernel 'k' calls 'f'"));
    }
}

TEST_CASE("nvcc agrees about each of those programs", "[nvcc][full]") {
    require_nvcc();
    for (const auto& [name, flags] :
         {std::pair{"accepted.txt", words{"-std=c++17"}}, {"relaxed.txt", relaxed_flags}}) {
        CAPTURE(name);
        passed(try_nvcc(os::read_file(test_file("nvcc/") / name), flags));
    }
    // One at a time, since each of its passes stops the later ones.
    const std::string source = os::read_file(test_file("nvcc/refused.txt"));
    const std::string start = "\n\nnamespace ";
    for (std::size_t at = source.find(start); at != source.npos;) {
        const std::size_t first = std::exchange(at, source.find(start, at + 1));
        const std::string program = source.substr(first, at - first);
        const bool needs_headers = program.find("std::") != program.npos;
        const os::process_result built = try_nvcc(
            (needs_headers ? source.substr(0, source.find(start)) : "") + program, {"-std=c++17"});
        CAPTURE(program, built.errors);
        CHECK(built.status != 0);
        CHECK_THAT(built.errors, ContainsSubstring("device") || ContainsSubstring("__host__") ||
                                     ContainsSubstring("lambda") ||
                                     ContainsSubstring("incompatible"));
    }
}
