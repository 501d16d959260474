// The simulator defines `free` and wraps `malloc`, so this file does the opposite: it defines
// `malloc`, on which `new` stands too, and is linked with --wrap for `free` and `realloc`.

#include "workbook/driver/host_heap.hpp"

#include <execinfo.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <atomic>
#include <cstdio>
#include <cstdlib>
#include <map>
#include <string>
#include <thread>

#include "workbook/driver/report.hpp"

extern "C" {
extern const char __executable_start[], __etext[];
void* __libc_malloc(std::size_t size_bytes);
void* __libc_calloc(std::size_t count, std::size_t size);
void* __real_realloc(void* block, std::size_t size_bytes);
void __real_free(void* block);
}

namespace driver {
namespace {

constexpr int no_trial = -1;
// Each takes microseconds, and the simulator makes dozens for a CUDA call. So the rest of an
// observation with far too many calls goes untracked.
constexpr int max_requests = 100'000;

// Deep enough to get from here, through operator new and the simulator, to the program.
using call_stack = std::array<void*, 7>;
using origin = std::pair<int, call_stack>;  // with the trial's index

struct live_block {
    origin made;
    std::size_t size_bytes;
};

constinit std::atomic<int> current_trial = no_trial;
constinit std::atomic<int> request_count = 0;
// Not a mutex, which the simulator would take for the program's own way of ordering its threads.
constinit std::atomic_flag is_locked;
constinit pid_t tracked_process = 0;
constinit thread_local bool is_inside = false;
// Never destroyed, since it must see what static destructors free.
constinit std::atomic<std::map<void*, live_block>*> live_blocks = nullptr;

// The table allocates too, which is not tracked.
template <class Work>
void with_table(Work work) {
    if (live_blocks == nullptr || is_inside) return;
    while (is_locked.test_and_set(std::memory_order_acquire)) {
        if (getpid() != tracked_process) return;  // after a fork, the holder is not here
        std::this_thread::yield();
    }
    is_inside = true;
    work(*live_blocks.load());
    is_inside = false;
    is_locked.clear(std::memory_order_release);
}

bool is_in_program(const void* code) {
    return code > __executable_start && code <= __etext;
}

// A request passes through the simulator's wrapper, and most come from the simulator too. Its code
// is linked after this file's, and the student's before.
bool is_simulators(const call_stack& calls) {
    const auto wrapper = std::ranges::find_if(calls, is_in_program);
    return calls.end() - wrapper < 2 || wrapper[1] > reinterpret_cast<void*>(is_simulators);
}

void* tracked(void* block, std::size_t size_bytes, const void* caller) {
    const int trial = current_trial;
    if (trial == no_trial || block == nullptr) return block;
    if (++request_count == max_requests) stop_tracking_host_heap();
    with_table([&](auto& table) {
        call_stack calls = {};
        backtrace(calls.data(), calls.size());
        std::fill(calls.begin(), std::ranges::find(calls, caller), nullptr);
        if (!is_simulators(calls)) table[block] = {{trial, calls}, size_bytes};
    });
    return block;
}

void forget(void* block) {
    with_table([&](auto& table) { table.erase(block); });
}

// After the destructors of static objects.
__attribute__((destructor)) void report_leaks() {
    const char* report = std::getenv(report_variable);
    if (report == nullptr) return;
    with_table([&](const auto& table) {
        std::map<origin, std::size_t> sums;
        for (const auto& [address, each] : table) sums[each.made] += each.size_bytes;
        std::FILE* file = std::fopen((report + std::string(leaks_suffix)).c_str(), "w");
        if (file == nullptr) return;
        for (const auto& [made, size_bytes] : sums) {
            std::fprintf(file, "%d %zu", made.first, size_bytes);
            for (const void* next : made.second) {
                if (!is_in_program(next)) continue;
                // The call is just before the address to which it returns.
                std::fprintf(file, " %tx", static_cast<const char*>(next) - 1 - __executable_start);
            }
            std::fputc('\n', file);
        }
        std::fclose(file);
    });
}

}  // namespace

void start_tracking_host_heap(int trial_index) {
    if (live_blocks == nullptr) {
        tracked_process = getpid();
        live_blocks = new std::map<void*, live_block>;
        // The first call loads a library, which it could not safely do inside any malloc.
        void* unused = nullptr;
        backtrace(&unused, 1);
    }
    request_count = 0;
    current_trial = trial_index;
}

void stop_tracking_host_heap() {
    current_trial = no_trial;
}

}  // namespace driver

extern "C" {

void* malloc(std::size_t size_bytes) noexcept {
    return driver::tracked(__libc_malloc(size_bytes), size_bytes, __builtin_return_address(0));
}

void* calloc(std::size_t count, std::size_t size) noexcept {
    return driver::tracked(__libc_calloc(count, size), count * size, __builtin_return_address(0));
}

void* __wrap_realloc(void* block, std::size_t size_bytes) {
    driver::forget(block);
    return driver::tracked(__real_realloc(block, size_bytes), size_bytes,
                           __builtin_return_address(0));
}

void __wrap_free(void* block) {
    driver::forget(block);
    __real_free(block);
}

}  // extern "C"

// The C++ library's own calls `free` where the linker cannot wrap it. Its other forms call this
// one. NOLINTNEXTLINE(misc-new-delete-overloads): the library's operator new goes with it.
__attribute__((weak)) void operator delete(void* block) noexcept {
    __wrap_free(block);
}
