// The rewriter, on text alone. The programs in correct/ show that what it writes also works.

#include "simulator/simcc/rewriter.hpp"

#include <random>

#include "simulator/simcc/device_pass.hpp"
#include "simulator/simcc/tokens.hpp"
#include "simulator/tests/workbench.hpp"

using simcc::rewrite;
using testing::words;

namespace {

std::string without_spaces(std::string text) {
    std::erase_if(text, [](char c) { return c == ' ' || c == '\n' || c == '\t'; });
    return text;
}

const std::string& pick(const words& choices, std::mt19937& random) {
    return choices[random() % choices.size()];
}

// Joins the parts with any kind of gap that the preprocessor can leave.
std::string scatter(const words& parts, std::mt19937& random) {
    std::string text;
    for (const std::string& part : parts) text += part + pick({" ", " ", "\n", "\t  "}, random);
    return text;
}

void fuzz_launches(int count) {
    const words leads = {"",  "if (a < b)", "else",     "return", "x = 1;",
                         "{", "case 2:",    "for (;;)", "f(),"};
    const words callees = {"k",        "::k", "a::b::k",   "k<int>",  "k<a<b<c>>, (1 > 2)>", "(*p)",
                           "t[i < 2]", "s.k", "s->t[0].k", "pick(1)", "n<T>::template k<3>"};
    const words shapes = {"1, 1",
                          "g, dim3(2, 3)",
                          "n >> 1, 1 << 5",
                          "f<g<h<int>>>(x), b",
                          "a > b ? a : b, 1, 0, s",
                          "v<w<int>>, x<int>",
                          "'>', \">>>(\"",
                          "1'000, R\"x(>>>()x\""};
    const words arguments = {"()", "(a)", "(a >> b, {1, 2})", "([] { return 1 << 2; })",
                             "(\"<<<\")"};
    std::mt19937 random(1);
    for (int i = 0; i < count; ++i) {
        const words parts = {pick(leads, random), pick(callees, random), pick(shapes, random),
                             pick(arguments, random)};
        const std::string source = scatter({parts[0], parts[1], pick({"<<<", "<< <"}, random),
                                            parts[2], pick({">>>", ">> >"}, random), parts[3], ";"},
                                           random);
        const std::string expected =
            parts[0] + "(::cudasim::configuration(" + parts[2] + ")," + parts[1] + parts[3] + ");";
        const std::string result = rewrite(source);
        CAPTURE(source);
        REQUIRE(without_spaces(result) == without_spaces(expected));
        REQUIRE(std::ranges::count(result, '\n') == std::ranges::count(source, '\n'));
    }
}

// The number that the compiler would give the line after `text`, whose markers it obeys.
long next_line_number(const std::string& text) {
    const std::string longer = text + "\nend";
    const simcc::token_list tokens(longer);
    const simcc::token& last = tokens[tokens.size() - 1];
    return last.line + std::ranges::count(last.text, '\n');
}

// Whatever is done to a program, the rewriter ends, keeps its lines, and throws nothing else.
void fuzz_damaged_programs(int count) {
    const std::string original = os::read_file(testing::test_file("correct/language.cu")) +
                                 os::read_file(testing::test_file("correct/stacks_and_sides.cu"));
    // clang-format off
    const words junk = {"<<<", ">>>", "(", ")", "{", "}", "[", "]", ";", ",", "<", ">", "\"", "'",
                        "\n#", "R\"(", "\\", " __global__ ", " __shared__ ", " __device__ ",
                        " extern ", " static ", " operator ", " cudaMalloc(", " cudaLaunchKernel(",
                        " namespace ", " asm ", "=", "::", " reinterpret_cast "};
    // clang-format on
    std::mt19937 random(2);
    for (int i = 0; i < count; ++i) {
        std::string source = original.substr(random() % original.size(), random() % 1500);
        for (unsigned edits = random() % 8; edits > 0; --edits) {
            source.replace(random() % (source.size() + 1), random() % 4, pick(junk, random));
        }
        if (i % 2 == 0) source.insert(0, "# 7 \"mine.cu\"\n");
        CAPTURE(source);
        try {
            const std::string result = rewrite(source);
            REQUIRE(next_line_number(result) == next_line_number(source));
            simcc::merge_passes(source, original.substr(0, source.size()));
        } catch (const simcc::source_error& error) {
            REQUIRE_THAT(error.what(), ContainsSubstring(": error: "));
        }
    }
}

}  // namespace

TEST_CASE("C++ that only looks like CUDA is left as it is") {
    for (const std::string source :
         {"friend S& operator<<<T>(S&, T);", "auto s = R\"(k<<<1, 1>>>(); __global__)\";",
          "a<b<c<int>>>(x);", "void f() __attribute__((__noinline__));",
          "char c = '\"'; int n = 1'0 << 2;", "cudaError_t cudaMalloc(void** p, size_t n);",
          "pool.cudaFree(p);", "mine::cudaMalloc(&p, 1);"}) {
        CHECK(rewrite(source) == source);
    }
}

TEST_CASE("what g++ would not understand is taken away") {
    CHECK(without_spaces(rewrite("__device__ __noinline__ int f();")) ==
          "__attribute__((noinline))intf();");
}

TEST_CASE("a kernel keeps its type through a cast to void*, and nothing else is touched") {
    const auto is_kept = [](const std::string& statement) {
        const std::string before =
            "# 1 \"api.h\" 3\ncudaError_t cudaFree(void*);\n# 1 \"mine.cu\"\n__global__ void "
            "k();\n";
        return rewrite(before + "void f() { " + statement + " }").find("kernel_address") !=
               std::string::npos;
    };
    for (const char* each :
         {"p = (void*)k;", "p = (const void *)&ns::k;", "node.func = (void*)any;",
          "cudaLaunchKernel(reinterpret_cast<void*>(any), 1);"})
        CHECK(is_kept(each));
    for (const char* each : {"p = (void*)other;", "p = (void**)k;", "void g(void*) noexcept;"})
        CHECK_FALSE(is_kept(each));
}

TEST_CASE("inline PTX may name a register with one percent sign") {
    CHECK_THAT(rewrite(R"(asm("mov.u32 %0, %laneid;" : "=r"(lane));)"), ContainsSubstring("% 32"));
}

TEST_CASE("an allocation is named after its pointer, through any cast") {
    for (const auto& [argument, name] : {std::pair{"&v", "v"},
                                         {"(void**)&d->rows[i]", "d->rows[i]"},
                                         {"(void **) &(x)", "x"},
                                         {"reinterpret_cast<void**>(&p)", "p"},
                                         {"(void**)out", "out"}}) {
        CHECK_THAT(rewrite("e = cudaMalloc(" + std::string(argument) + ", n);"),
                   ContainsSubstring("name_next_allocation(\"" + std::string(name) + "\")"));
    }
}

TEST_CASE("a result counts as ignored only where the API's call is a whole statement") {
    const auto is_ignored = [](const std::string& code) {
        const std::string header =
            "# 1 \"api.h\" 3\ncudaError_t cudaWork();\n"
            "cudaError_t cudaGetLastError();\n";
        return rewrite(header + "# 1 \"mine.cu\"\n" + code).find("ignored") != std::string::npos;
    };
    for (const char* code : {"cudaWork();", "if (a) ::cudaWork();", "(void)cudaWork();"}) {
        CHECK(is_ignored(code));
    }
    for (const char* code : {"e = cudaWork();", "e = (int)cudaWork();", "cudaCheck(cudaWork());",
                             "return cudaWork();", "cudaGetLastError();"}) {
        CHECK_FALSE(is_ignored(code));
    }
}

TEST_CASE("the rewriter holds up under fuzzing") {
    fuzz_launches(2'000);
    fuzz_damaged_programs(2'000);
}

TEST_CASE("the rewriter holds up under a good deal more fuzzing", "[full]") {
    fuzz_launches(50'000);
    fuzz_damaged_programs(100'000);
}
