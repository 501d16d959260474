// Between two barriers, many threads of a block may read the same element, as those of a tiled
// product do. Only the first of them leaves a stamp, so the others have nothing to do at all.
//
// That holds until the element is written, or the launch's time advances, which ends a period.
#pragma once

#include <array>
#include <bit>
#include <cstdint>

#include "simulator/machine/mode.hpp"

namespace sim {

class repeated_reads {
public:
    template <std::uint64_t size_bytes>
    bool contains(std::uintptr_t address) const {
        return keys_[address / size_bytes % keys_.size()] == key_for<size_bytes>(address);
    }

    template <std::uint64_t size_bytes>
    void insert(std::uintptr_t address) {
        if (period_ == 0) begin_period();
        keys_[address / size_bytes % keys_.size()] = key_for<size_bytes>(address);
    }

    template <std::uint64_t size_bytes>
    void erase(std::uintptr_t address) {
        keys_[address / size_bytes % keys_.size()] = 0;
    }

    void end_period() { period_ = 0; }

private:
    // A key holds the address in its low 48 bits, then the size, and then the period.
    static constexpr std::uint64_t period_step = 1ULL << 51;

    template <std::uint64_t size_bytes>
    std::uint64_t key_for(std::uintptr_t address) const {
        return address + period_ + (std::uint64_t{std::bit_width(size_bytes)} << 48);
    }

    void begin_period() {
        last_period_ += period_step;
        if (last_period_ == 0) {
            const mode_scope unwatched(mode::simulator);  // for memset
            keys_ = {};
            last_period_ = period_step;
        }
        period_ = last_period_;
    }

    std::uint64_t period_ = 0;  // no key has 0
    std::uint64_t last_period_ = 0;
    std::array<std::uint64_t, 2048> keys_ = {};
};

inline constinit repeated_reads the_repeated_reads;

}  // namespace sim
