// What a kernel's modelled time follows, and the cards that it is modelled on.

#include <catch2/matchers/catch_matchers_floating_point.hpp>
#include <map>

#include "simulator/simcc/instructions.hpp"
#include "simulator/tests/workbench.hpp"
#include "trace/file.hpp"

using Catch::Matchers::WithinRel;
using trace::limit;
using namespace testing;

namespace {

constexpr double thread_count = 256 * 1056;

const workbench& timed_bench() {
    return bench_with("kernel_time.cu");
}

struct timed {
    double us;
    trace::limit limit;
    double bytes_per_sector;
    std::uint64_t colliding_atomics;

    bool operator==(const timed&) const = default;
};

std::map<std::string, timed> run_on(const std::string& card) {
    const auto ended = timed_bench().run({"kernels", "SIM_TRACE=trace", "SIM_GPU=" + card});
    REQUIRE(ended.errors.empty());
    const auto kernels = trace::all_of<trace::kernel>(trace::read(timed_bench() / "trace"));
    std::map<std::string, timed> times;
    for (const std::string& name : split(ended.output)) {
        const trace::kernel& second = kernels.at(2 * times.size() + 1);
        const trace::requests& asked = second.requests;
        times[name] = {1e-3 * (second.call.end_ns - second.call.start_ns), second.limit,
                       1.0 * asked.loaded_bytes / std::max<std::uint64_t>(asked.loaded_sectors, 1),
                       asked.colliding_atomics};
    }
    return times;
}

const std::map<std::string, timed>& on_h100() {
    static const auto times = run_on("h100");
    return times;
}

double us(const std::string& name) {
    return on_h100().at(name).us;
}

os::process_result run_with_card_file(const std::string& text) {
    os::write_file(timed_bench() / "my card.txt", text);
    return timed_bench().run({"device", "SIM_GPU=my card.txt"});
}

}  // namespace

TEST_CASE("the trace says what limits each kernel") {
    const std::map<std::string, limit> expected = {{"tiny", limit::launch},
                                                   {"small_blocks", limit::blocks},
                                                   {"strided", limit::scattered_access},
                                                   {"remote", limit::remote_access},
                                                   {"one_warp", limit::few_threads},
                                                   {"floats", limit::arithmetic},
                                                   {"one_bank", limit::shared_memory},
                                                   {"one_float", limit::atomics}};
    for (const auto& [name, wanted] : expected) {
        CAPTURE(name);
        CHECK(on_h100().at(name).limit == wanted);
    }
}

TEST_CASE("a kernel's time follows its work") {
    CHECK(us("strided") > 2 * us("coalesced"));
    CHECK(us("one_warp") > 100 * us("wide"));
    CHECK(us("exact_sines") > 1.7 * us("fast_sines"));
    CHECK(us("split_warps") > 1.3 * us("whole_warps"));
    CHECK(us("one_bank") > 4 * us("all_banks"));
    CHECK(us("one_float") > 100 * us("spread_atomics"));
    CHECK(us("one_float") > 20 * us("one_integer"));
    CHECK(us("one_bin") > 20 * us("one_integer"));

    // At 1.76 ns an atomic, and 51 GB/s.
    CHECK_THAT(us("one_float"), WithinRel(thread_count * 1.76e-3, 0.1));
    CHECK_THAT(us("remote"), WithinRel(thread_count * 4 / 51e3, 0.2));
    // An H100 took 4,734 us for these 4,096 atomics on one float in pinned memory.
    CHECK_THAT(us("remote_atomics"), WithinRel(4734.0, 0.1));
}

TEST_CASE("the trace counts the sectors of loads, and the atomics that collide") {
    CHECK(on_h100().at("coalesced").bytes_per_sector == 32);
    CHECK(on_h100().at("wide").bytes_per_sector == 32);
    CHECK(on_h100().at("strided").bytes_per_sector == 4);
    CHECK(on_h100().at("coalesced").colliding_atomics == 0);
    CHECK(on_h100().at("spread_atomics").colliding_atomics == 1);
    CHECK(on_h100().at("one_bin").colliding_atomics == thread_count);
}

TEST_CASE("threads take their turns from last to first, if asked") {
    CHECK(timed_bench().run({"order"}).output == "0 1 511\n");
    CHECK(timed_bench().run({"order", "SIM_REVERSE_THREADS=1"}).output == "511 510 0\n");
}

TEST_CASE("modelled times repeat, and the H100 is the default") {
    CHECK(run_on("") == on_h100());
}

TEST_CASE("another card has other strengths", "[full]") {
    const auto t4 = run_on("t4");
    CHECK(us("doubles") < 2 * us("floats"));
    CHECK(t4.at("doubles").us > 10 * t4.at("floats").us);
    // Its cache is too small for these 8 MiB.
    CHECK(t4.at("wide").limit == limit::memory);
    CHECK(on_h100().at("wide").limit == limit::cache);
    CHECK(run_on("gh200").at("remote").us < us("remote") / 3);
}

TEST_CASE("a program sees its card's multiprocessors") {
    const std::map<std::string, std::string> counts = {{"p100", "56\n"},  {"t4", "40\n"},
                                                       {"v100", "80\n"},  {"a100", "108\n"},
                                                       {"h100", "132\n"}, {"gh200", "132\n"}};
    for (const auto& [card, count] : counts)
        CHECK(timed_bench().run({"device", "SIM_GPU=" + card}).output == count);
}

TEST_CASE("a file amends a card") {
    CHECK(run_with_card_file("constant t4\n").output == "40\n");
    for (const char* text :
         {"# Mine\nconstant t4\nmultiprocessors 20m # measured\n",
          "\uFEFFconstant t4\r\n\r\n\tmultiprocessors\t20",
          "# Mine\rconstant t4\rmultiprocessors 20\r", "constant t4\n# Mine\rmultiprocessors 20\n",
          "constant\u00A0t4\nmultiprocessors\u00A0 20\n"})
        CHECK(run_with_card_file(text).output == "20\n");

    const std::map<std::string, std::string> refused = {
        {"", "starts with `constant`"},
        {"constant k80", "p100, t4, v100"},
        {"constant t4\nclock 1", "clock is no constant"},
        {"constant t4\nclock_ghz", "needs one value"},
        {"constant t4\nclock_ghz 1,5", "not 1,5"},
        {"constant t4\nclock_ghz nan", "not nan"},
        {"constant t4\nclock_ghz 0", "above 0"},
        {"constant t4\nmultiprocessors 0.5", "multiprocessors needs a whole number"},
        {"constant t4\nclock_ghz 1\nclock_ghz 2", "clock_ghz is given twice"},
        {std::string(100'000, '#'), "too long"}};
    for (const auto& [text, cause] : refused) {
        const os::process_result ended = run_with_card_file(text);
        CHECK(ended.status == 64);
        CHECK_THAT(ended.errors, ContainsSubstring(cause));
    }
    CHECK_THAT(timed_bench().run({"device", "SIM_GPU=rtx"}).errors,
               ContainsSubstring("SIM_GPU=rtx is not understood"));
}

TEST_CASE("x86 and Arm instructions are weighed alike") {
    using spelling = std::pair<const char*, const char*>;
    const std::vector<std::tuple<spelling, spelling, unsigned>> same = {
        {{"movq", "%rax, %rdi"}, {"mov", "x0, x19"}, 0},
        {{"subq", "$24, %rsp"}, {"sub", "sp, sp, #32"}, 0},
        {{"mulsd", "%xmm1, %xmm0"}, {"fmul", "d0, d0, d1"}, 1},
        {{"divss", "%xmm1, %xmm0"}, {"fdiv", "s0, s0, s1"}, 16},
        {{"idivl", "%ecx"}, {"sdiv", "w0, w0, w1"}, 26},
        {{"call", "__tsan_read4@PLT"}, {"bl", "__tsan_read4"}, 1},
        {{"call", "sinf@PLT"}, {"bl", "sinf"}, 32},
        {{"call", "erf@PLT"}, {"bl", "erf"}, 83},
        {{"jne", ".L4"}, {"bne", ".L4"}, 1}};
    for (const auto& [x86, arm, instructions] : same) {
        CAPTURE(x86.first, x86.second);
        const simcc::instruction one = simcc::x86_instruction(x86.first, x86.second, false);
        const simcc::instruction other = simcc::arm_instruction(arm.first, arm.second, false);
        CHECK(one.cost.instructions == instructions);
        CHECK(other.cost.instructions == instructions);
        CHECK(one.cost.doubles == other.cost.doubles);
        CHECK(one.role == other.role);
    }
    CHECK(simcc::x86_instruction("call", "sinf@PLT", true).cost.instructions == 2);
}
