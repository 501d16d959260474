// printf and assert, which mean something else in a kernel than on the host.

#include <cstdarg>
#include <cstdio>

#include "simulator/executor/kernel.hpp"
#include "simulator/executor/verdicts.hpp"

extern "C" {

int __wrap_printf(const char* format, ...) {
    if (sim::current_mode == sim::mode::device) {
        const sim::mode_scope unwatched(sim::mode::simulator);
        sim::the_machine().last_printer = sim::running.work->identity();
    }
    std::va_list arguments;
    va_start(arguments, format);
    const int result = std::vprintf(format, arguments);
    va_end(arguments);
    return result;
}

[[noreturn]] void __real___assert_fail(const char* condition, const char* file, unsigned line,
                                       const char* function);

void __wrap___assert_fail(const char* condition, const char* file, unsigned line,
                          const char* function) {
    if (sim::current_mode != sim::mode::device) {
        sim::conclude_races();  // one of which may be the cause
        __real___assert_fail(condition, file, line, function);
    }
    std::fprintf(stderr,
                 "%s:%u: %s: block: [%u,%u,%u], thread: [%u,%u,%u] Assertion `%s` failed.\n", file,
                 line, sim::running.launch->name.c_str(), blockIdx.x, blockIdx.y, blockIdx.z,
                 threadIdx.x, threadIdx.y, threadIdx.z, condition);
    sim::abort_kernel(cudaErrorAssert);
}

}  // extern "C"
