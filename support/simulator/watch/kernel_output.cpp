// printf, assert and clock, which mean something else in a kernel than on the host.

#include <cudasim/device_calls.h>

#include <cstdarg>
#include <cstdio>
#include <cstdlib>
#include <ctime>
#include <string_view>

#include "simulator/executor/checks.hpp"
#include "simulator/executor/kernel.hpp"
#include "simulator/executor/verdicts.hpp"

namespace {

int print_in_kernel(const char* format, std::va_list arguments) {
    const sim::mode_scope unwatched(sim::mode::simulator);
    sim::running.is_repeatable = false;
    sim::the_machine().last_printer = sim::running.work->identity();
    char* printed = nullptr;
    const int size_bytes = vasprintf(&printed, format, arguments);
    if (size_bytes < 0) return size_bytes;
    sim::running.checks->printed_hash += std::hash<std::string_view>()(printed);
    std::fwrite(printed, 1, size_bytes, stdout);
    std::free(printed);
    return size_bytes;
}

}  // namespace

extern "C" {

int __wrap_printf(const char* format, ...) {
    std::va_list arguments;
    va_start(arguments, format);
    const int result = sim::current_mode == sim::mode::device ? print_in_kernel(format, arguments)
                                                              : std::vprintf(format, arguments);
    va_end(arguments);
    return result;
}

std::clock_t __real_clock();

std::clock_t __wrap_clock() {
    return sim::current_mode == sim::mode::device ? cudasim::cycle_count() : __real_clock();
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
