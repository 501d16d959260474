#include "workbook/grading/grading.hpp"

using namespace grading;

namespace {

// What the trace shows of the usual causes, the dearest first.
std::string leads_in(const observation& seen) {
    const traffic large = seen.moved().where(
        [](const movement& each) { return each.size_bytes > fault_region_bytes; });
    if (large.to_host().size_bytes() > 2 * seen.allocated_bytes(seen.array("x")))
        return large.to_host().describe(2) + "The host needs only `x`, and only at the end.\n";

    for (const trace::driver_event& each : seen.all<trace::driver_event>()) {
        if (each.kind == trace::driver_event_kind::throttling)
            return "The driver throttled " + seen.name(each.allocation) + ", which thrashes.\n";
    }
    std::map<std::string, std::uint64_t> faults_by_place;
    for (const trace::faults& each : seen.all<trace::faults>())
        faults_by_place[seen.name(each.allocation) + " at " + seen.line(each.site)] += each.count;
    std::multimap<std::uint64_t, std::string, std::greater<>> by_count;
    for (const auto& [place, count] : faults_by_place) by_count.emplace(count, place);
    std::string text;
    for (int shown = 0; const auto& [count, place] : by_count) {
        if (++shown > 3) break;
        text += counted(count, "fault") + " on " + place + ".\n";
    }

    const std::uint64_t remote_bytes = seen.remote_bytes();
    if (remote_bytes > 0) text += "Kernels used " + size_text(remote_bytes) + " across the bus.\n";
    return text + "It makes " + count_text(seen.all<trace::allocation>().size()) +
           " allocations and " + count_text(seen.all<trace::kernel>().size()) + " launches, in " +
           count_text(seen.rounds) + " iterations.\n";
}

}  // namespace

TEST_CASE("the solution and the number of iterations are right") {
    require_right_results();
}

TEST_CASE("it takes at most 1.25 times the modelled time of the course's solution") {
    // Rounded up to 100 us, so that the page's figure outlasts a small change of the model.
    const std::uint64_t solution_us = (solution_ns() + 99'999) / 100'000 * 100;
    const std::uint64_t limit_us = solution_us * 5 / 4;
    const std::uint64_t taken_us = lesson().modelled_ns / 1000;
    require(
        taken_us <= limit_us,
        {"the solver is too slow", "at most " + count_text(limit_us) + " us, modelled on an H100",
         count_text(taken_us) + " us",
         leads_in(lesson()) + "`make profile EX=tune_a_solver` shows where the time goes."});
}

TEST_CASE("many threads share each kernel, and nothing leaks") {
    require_shared_work(lesson(), {});
    require_no_leaks(lesson());
}
