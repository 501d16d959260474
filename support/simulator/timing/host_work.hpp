// The time of the calling thread's own code: its counted instructions, and the bytes that it has
// passed to memcpy and memset. machine/host_threads.cpp adds it to the thread's clock.
#pragma once

#include <cstdint>

namespace sim::host_work {

// For bytes read and written by a function that simcc has not compiled.
void add_traffic(std::uint64_t size_bytes);

// The thread looks at something that it may be waiting for: a flag, a lock, a stream or the clock.
// How often a loop goes round until that changes is a matter of real time. So that none of it leaks
// into the model, a short stretch of code between two looks is free.
void look();

// Since the last take_ns().
std::uint64_t pending_ns();
std::uint64_t take_ns();

// Drops the part of a nanosecond that is left over. The time of what follows then cannot depend on
// what came before, such as the length of the program's path.
void round_down();

// What runs inside a CUDA call, such as a kernel, is not host code.
class pause {
public:
    pause();
    pause(const pause&) = delete;
    pause& operator=(const pause&) = delete;
    ~pause();
};

}  // namespace sim::host_work
