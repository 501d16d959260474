// What an access leaves behind for the race checker: who made it, when, how and from which code.
#pragma once

#include <cstdint>

#include "simulator/machine/settings.hpp"
#include "simulator/machine/sites.hpp"

namespace sim {

enum class manner : std::uint8_t {
    plain,
    // A write that an atomic has replaced. It is kept in the place of a read.
    replaced_write,
    replaced_atomic,
    as_volatile,
    // The atomics.
    integer_sum,  // add, subtract, increment and decrement
    float_sum,
    swap,   // store, exchange and compare-and-swap, from which locks and lists are built
    merge,  // min, max and the bitwise ones
};

constexpr bool is_atomic(manner how) {
    return how > manner::as_volatile;
}

constexpr bool is_replaced(manner how) {
    return how == manner::replaced_write || how == manner::replaced_atomic;
}

// Of a launch. It advances at each block, barrier, warp operation, fence and atomic write.
using launch_time = std::uint32_t;

// The time is in the highest bits, so stamps compare as their times do. Zero means no access.
class stamp {
public:
    static constexpr launch_time last_time = (1U << 27) - 1;

    constexpr stamp() = default;
    constexpr explicit stamp(launch_time time, unsigned thread = 0)
        : bits_(std::uint64_t{time} << time_shift | std::uint64_t{thread} << thread_shift) {}

    // These three give a copy with some parts set.
    stamp with(const void* code, manner how = manner::plain) const {
        return with(reinterpret_cast<std::uintptr_t>(code) & code_mask, how);
    }
    stamp with(std::uint32_t code_key, manner how) const {
        stamp more = *this;
        more.bits_ |= std::uint64_t{static_cast<std::uint8_t>(how)} << manner_shift | code_key;
        return more;
    }
    stamp as(manner other) const { return stamp(time(), thread()).with(code_key(), other); }

    explicit operator bool() const { return bits_ != 0; }
    bool operator<(stamp other) const { return bits_ < other.bits_; }

    launch_time time() const { return bits_ >> time_shift; }
    unsigned thread() const { return (bits_ >> thread_shift) % max_block_size; }
    unsigned warp() const { return thread() / warp_size; }
    manner how() const { return static_cast<manner>(bits_ >> manner_shift & 7); }

    // The low bits of the code's address, which are enough to tell accesses apart.
    std::uint32_t code_key() const { return bits_ & code_mask; }

    // The address in `code` that has this key. Null if `code` is too large to tell.
    static const void* code_of(std::uint32_t key, segment code) {
        if (code.size_bytes > code_mask) return nullptr;
        return reinterpret_cast<const void*>(code.begin + ((key - code.begin) & code_mask));
    }

private:
    static constexpr int manner_shift = 24;
    static constexpr int thread_shift = 27;
    static constexpr int time_shift = 37;
    static constexpr std::uint64_t code_mask = (1U << manner_shift) - 1;

    std::uint64_t bits_ = 0;
};

}  // namespace sim
