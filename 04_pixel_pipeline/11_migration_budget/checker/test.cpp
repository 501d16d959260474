#include "workbook/grading/grading.hpp"

using namespace grading;

namespace {

// The driver works it out from the events, and leaves it in a mark.
std::uint64_t explicit_bytes() {
    const std::string label = "explicit bytes ";
    for (const trace::range& mark : lesson().all<trace::range>()) {
        if (mark.name.starts_with(label)) return std::stoull(mark.name.substr(label.size()));
    }
    return 0;
}

}  // namespace

TEST_CASE("every report is right") {
    require_right_results();
}

TEST_CASE("many threads of the GPU do the work, with no copy call") {
    require_no_copies(lesson(), "The budget is to be met with managed memory.");
    // Each word is read, and becomes a digi of twice its size.
    // One block may add up an event's hits, and one thread may then add up that block's sums.
    require_kernel_work(lesson(), explicit_bytes(), 2 * explicit_bytes(),
                        {.from_steps = 2400, .needs_many_blocks = false});
}

TEST_CASE("after the first event, the traffic is within 1.25 times explicit") {
    std::map<std::uint32_t, std::uint64_t> remote_bytes;
    const std::uint64_t total_bytes = lesson().moved().size_bytes() + lesson().remote_bytes();
    for (const trace::usage& each : lesson().all<trace::usage>()) {
        if (each.remote_bytes > 0) remote_bytes[each.allocation] += each.remote_bytes;
    }
    std::string details = lesson().moved().describe(6);
    for (const auto& [array, size_bytes] : remote_bytes) {
        details += "Kernels used " + size_text(size_bytes) + " of " + lesson().name(array) +
                   " across the bus.\n";
    }
    const std::uint64_t budget_bytes = explicit_bytes() + explicit_bytes() / 4;
    require(
        total_bytes <= budget_bytes,
        {"the traffic is over budget",
         "at most " + size_text(budget_bytes) + ", where explicit copies " +
             size_text(explicit_bytes()),
         size_text(total_bytes),
         details + "The only large array that must cross is `words`, to the GPU. `make run` lists "
                   "it all."});
}

TEST_CASE("end_job releases everything") {
    require_no_leaks(observations().at(1));
}
