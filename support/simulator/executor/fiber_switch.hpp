// Going to a fiber and back. After a switch the processor mispredicts every return from a function
// that was called before it, so these are inline, and their callers should be too.
#pragma once

#include <boost/context/fiber.hpp>

#include "simulator/executor/stacks.hpp"
#include "simulator/machine/mode.hpp"

namespace sim::fibers {

// Lies just above its fiber's stack, so that a copy of those bytes is all of the fiber. It is never
// destroyed: that would unwind the stack, which a kernel has no way to expect.
struct alignas(64) control {
    boost::context::fiber handle;
    const void* innermost_call = nullptr;
    void* innermost_launch = nullptr;
    std::byte* tip;  // nothing below this is in use
};

// The fiber that is running.
inline constinit unsigned running_number = 0;

// Staggered, or the tips of all the stacks would compete for the same few cache lines.
inline std::byte* end_of(unsigned number) {
    return stacks::base + (number + 1) * stacks::slot_bytes - number * 768 % (32 << 10);
}

inline control& control_of(unsigned number) {
    return reinterpret_cast<control*>(end_of(number))[-1];
}

// Where the scheduler's handle is kept, and that of whoever has just switched away.
inline constinit boost::context::fiber* scheduler = nullptr;
inline constinit boost::context::fiber* leaver = nullptr;

__attribute__((always_inline)) inline void jump(boost::context::fiber& from,
                                                boost::context::fiber& to) {
    leaver = &from;
    boost::context::fiber left = std::move(to).resume();
    leaver->swap(left);
}

// Runs it, as device code, until some fiber calls yield().
__attribute__((always_inline)) inline void resume(unsigned number) {
    boost::context::fiber own;
    scheduler = &own;
    running_number = number;
    current_mode = mode::device;
    jump(own, control_of(number).handle);
    current_mode = mode::simulator;
}

// Just below the caller's frame, however large inlining has made that.
__attribute__((noinline)) inline std::byte* end_of_frame() {
    return static_cast<std::byte*>(__builtin_frame_address(0));
}

__attribute__((always_inline)) inline void leave_for(boost::context::fiber& next,
                                                     unsigned next_number) {
    constexpr std::size_t switch_bytes = 512;  // for what the switch pushes
    control& own = control_of(std::exchange(running_number, next_number));
    own.tip = end_of_frame() - switch_bytes;
    jump(own.handle, next);
}

__attribute__((always_inline)) inline void yield() {
    leave_for(*scheduler, running_number);
}

// From one fiber straight to another, which is one switch where the scheduler would take two.
__attribute__((always_inline)) inline void pass_to(unsigned number) {
    leave_for(control_of(number).handle, number);
}

}  // namespace sim::fibers
