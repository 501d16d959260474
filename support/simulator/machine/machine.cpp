#include "simulator/machine/machine.hpp"

#include <chrono>
#include <cstdlib>
#include <ios>

#include "simulator/executor/watchdog.hpp"
#include "simulator/machine/diagnosis.hpp"

namespace sim {
namespace {

void at_exit(int status, void* /*unused*/) {
    // A kernel that calls exit() has the lock already.
    std::unique_lock held(the_machine().lock, std::defer_lock);
    if (current_mode == mode::host) held.lock();
    const mode_scope unwatched(mode::simulator);

    for (const failed_call& failed : the_machine().failed_calls) {
        // A program may provoke an error on purpose, as long as it looks at it and ends well.
        const bool may_explain_status = status != 0 && failed.function != "launch";
        if (failed.explanation && (!failed.is_noticed || may_explain_status)) {
            diagnose(*failed.explanation);
        }
    }
    the_machine().shut_down();
}

// Before any of the program's constructors, so that at_exit comes after all of its destructors.
__attribute__((constructor(101))) void start() {
    const mode_scope unwatched(mode::simulator);
    const std::ios_base::Init streams;

    watch_program(the_machine().settings.program_limit_s);
    on_exit(at_exit, nullptr);
}

}  // namespace

machine::machine()
    : settings(read_settings()),
      recorder(settings, timeline.host),
      pager(settings.platform, recorder),
      heap(settings, pager, recorder) {}

machine& the_machine() {
    static machine* const only = []() -> machine* {
        try {
            return new machine;
        } catch (const std::exception& error) {
            give_up(error.what());
        }
    }();
    return *only;
}

bool machine::has_finished(const vector_clock& awaited) const {
    return std::ranges::none_of(running_host_functions,
                                [&](const auto& running) { return awaited.has_seen(*running); });
}

void machine::let_finish(const vector_clock& awaited) {
    // Sleeping is allowed, so this is more patient than the limit on a block.
    const std::chrono::seconds patience(3 * settings.block_limit_s);
    if (host_function_ended.wait_for(lock, patience, [&] { return has_finished(awaited); })) return;
    diagnose({.cause = "endless_wait",
              .site = sites.here(),
              .facts = {text("The host function from ", where(running_host_functions[0]->site),
                             " has not returned after ", patience.count(), " s."),
                        "The simulator runs work as it is submitted, so this call cannot go on."},
              .advice = "do not let a host function wait for something that comes after more "
                        "work in its stream. If it is only slow, raise SIM_BLOCK_SECONDS."});
}

void machine::shut_down() {
    vector_clock end = timeline.host;
    for (const auto& [id, each] : timeline.streams) end.join(each.clock);
    try {
        recorder.finish(sites, end.time_ns);
    } catch (const std::exception& error) {
        give_up(error.what());
    }
}

}  // namespace sim
