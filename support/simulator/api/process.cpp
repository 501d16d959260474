// The start of a simulated program, and its end: by exit, or by a crash.

#include <unistd.h>

#include <csignal>
#include <cstdio>
#include <cstdlib>
#include <ios>

#include "simulator/executor/kernel.hpp"
#include "simulator/executor/watchdog.hpp"

namespace sim {
namespace {

void diagnose_failed_calls(int status) {
    for (const failed_call& failed : the_machine().failed_calls) {
        // A program may provoke an error on purpose, as long as it looks at it and ends well.
        const bool may_explain_status = status != 0 && failed.function != "launch";
        if (failed.explanation && (!failed.is_noticed || may_explain_status)) {
            diagnose(*failed.explanation);
        }
    }
}

// These may be harmless, like a prefetch on a platform that has none, so the status stands.
void note_failed_calls() {
    for (const failed_call& failed : the_machine().failed_calls) {
        if (failed.is_noticed || failed.is_injected) continue;
        std::fprintf(stderr, "note: %s\n", describe(failed).c_str());
        return;
    }
}

void diagnose_lost_output() {
    const machine& computer = the_machine();
    const std::shared_ptr<const work>& printer = computer.last_printer;
    if (!printer || computer.timeline.host.has_seen(*printer)) return;
    diagnose({"missing_wait",
              printer->site,
              {text("The ", printer->description, " prints, and the program ends without waiting ",
                    "for it."),
               "On a GPU its output would be lost."},
              "call cudaDeviceSynchronize before the program ends."});
}

void at_exit(int status, void* /*unused*/) {
    // A kernel that calls exit() has the lock already.
    std::unique_lock held(the_machine().lock, std::defer_lock);
    if (current_mode == mode::host) held.lock();
    const mode_scope unwatched(mode::simulator);

    diagnose_failed_calls(status);
    if (status == 0) diagnose_lost_output();
    note_failed_calls();
    the_machine().shut_down();
}

// Names the line, then lets the signal end the program. Nothing here is safe after a crash, so it
// takes no lock, and an alarm ends it if it gets stuck.
void at_crash(int signal) {
    constexpr unsigned patience_s = 20;
    alarm(patience_s);
    const bool is_in_kernel = std::exchange(current_mode, mode::simulator) == mode::device;
    site_table sites;
    const std::vector<std::string> lines = sites.lines_of(sites.here());
    const char* advice = signal == SIGFPE ? "look for an integer division by zero."
                                          : "check the pointers, indices and sizes there. Large "
                                            "local arrays and deep recursion overflow the stack.";
    if (!lines.empty()) {
        std::fprintf(stderr, "note: %s crashed at %s\n  Try: %s\n",
                     is_in_kernel ? "a kernel" : "host code", lines[0].c_str(), advice);
    }
    std::raise(signal);
}

void watch_for_crashes() {
    // The main thread's own stack may be what has overflowed.
    static std::array<std::byte, 256 << 10> spare_stack;
    const stack_t stack = {
        .ss_sp = spare_stack.data(), .ss_flags = 0, .ss_size = spare_stack.size()};
    sigaltstack(&stack, nullptr);

    struct sigaction action = {};
    action.sa_handler = at_crash;
    action.sa_flags = SA_ONSTACK | SA_RESETHAND;
    for (const int signal : {SIGSEGV, SIGBUS, SIGFPE}) sigaction(signal, &action, nullptr);
}

// Before any of the program's constructors, so that at_exit comes after all of its destructors.
__attribute__((constructor(101))) void start() {
    const mode_scope unwatched(mode::simulator);
    const std::ios_base::Init streams;

    watch_program(the_machine().settings.program_limit_s);
    watch_for_crashes();
    on_exit(at_exit, nullptr);
}

}  // namespace
}  // namespace sim
