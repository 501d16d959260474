// Replays what a card answered to the probes in conformance/, and expects the same answers.

#include <map>
#include <set>

#include "simulator/tests/workbench.hpp"

using namespace testing;

namespace {

// Where the simulator knowingly differs, as "probe: expression".
const std::set<std::string> excused = {
    // C++ leaves these undefined, and a kernel's arithmetic is the host's.
    "convert_by_cast: int(v(1e20f))", "convert_by_cast: int(v(NAN))",
    "convert_by_cast: unsigned(v(-1.0f))", "integers_beyond_the_language: v(1U) << v(32)",
    "integers_beyond_the_language: v(7U) / v(0U)",
    // CUDA's guide says that a reset ends a failed assertion, though this card did not come back.
    "assertion_then_reset: cudaMalloc(&more, 1)", "assertion_then_reset: launch()"};

words observations_in(const std::string& text) {
    words lines = lines_of(text);
    std::erase_if(lines, [](const std::string& line) { return line.empty() || line[0] == '#'; });
    return lines;
}

// Each probe's observations, by its heading: "[name]", or "[name] cause" for a fault.
std::map<std::string, words> read_recording(const std::string& text) {
    std::map<std::string, words> probes;
    words* current = nullptr;
    for (const std::string& line : observations_in(text)) {
        if (line.starts_with('[')) {
            current = &probes[line];
        } else {
            REQUIRE(current != nullptr);
            current->push_back(line);
        }
    }
    return probes;
}

void check_fault(std::string cause, const words& on_card, const os::process_result& simulated) {
    REQUIRE(on_card.size() == 1);
    const std::string answer = on_card[0].substr(on_card[0].rfind("-> ") + 3);
    const bool has_failed =
        answer.starts_with("cudaError") || answer == "yes" || on_card[0].starts_with("exit status");
    CHECK(has_failed);
    std::ranges::replace(cause, '_', ' ');
    CHECK(simulated.status == 70);
    CHECK_THAT(simulated.errors, ContainsSubstring("simulator: " + cause + " at "));
}

void check_answers(const std::string& name, const words& on_card,
                   const os::process_result& simulated) {
    words answers = observations_in(simulated.output);
    if (simulated.status != 0) {
        answers.push_back("exit status -> " + std::to_string(simulated.status));
    }
    CHECK(answers.size() == on_card.size());
    for (std::size_t i = 0; i < std::min(answers.size(), on_card.size()); ++i) {
        if (excused.contains(name + ": " + on_card[i].substr(0, on_card[i].rfind(" -> "))))
            continue;
        CHECK(answers[i] == on_card[i]);
    }
}

}  // namespace

TEST_CASE("the simulator answers as a card did", "[conformance]") {
    const workbench bench;
    const std::string program = build_folder() / "sim/probes";
    const auto recording = read_recording(os::read_file(test_file("../conformance/recording.txt")));
    const auto listed = read_recording(bench.run({"list"}, program).output);
    CHECK(listed.size() == recording.size());

    for (const auto& [heading, nothing] : listed) {
        CAPTURE(heading);
        REQUIRE(recording.contains(heading));
        const std::string name = heading.substr(1, heading.find(']') - 1);
        const os::process_result simulated = bench.run({"PROBE=" + name}, program);
        CAPTURE(simulated.errors);
        if (heading.ends_with(']')) {
            check_answers(name, recording.at(heading), simulated);
        } else {
            check_fault(split(heading).back(), recording.at(heading), simulated);
        }
    }
}
