// The arrays that the steps hand to one another. Each holds a whole batch of events.
//
// Only the device knows how many items a step made, so the host never waits between steps. A step
// that needs more room than it was given still counts everything, and stores nothing out of bounds.
// The host sees the count at the end, grows the array and runs the batch again.
#pragma once

#include <cstdint>
#include <span>

#include "pixeltrack/data/bisection.hpp"

namespace pixeltrack {

struct alignas(8) index_range {
    std::uint32_t first = 0;
    std::uint32_t end = 0;

    HOST_DEVICE std::uint32_t size() const { return end - first; }
};

// The items of event 0, then those of event 1, and so on.
template <class T>
struct per_event {
    T* items = nullptr;
    std::uint32_t capacity = 0;
    std::uint32_t* starts = nullptr;  // event_count + 1 of them; the last is the total
    std::uint32_t event_count = 0;

    // If the items did not fit, every event looks empty, and the later steps have nothing to do.
    HOST_DEVICE index_range range(std::uint32_t event) const {
        if (starts[event_count] > capacity) return {};
        return {starts[event], starts[event + 1]};
    }

    HOST_DEVICE std::span<T> of(std::uint32_t event) const {
        const index_range own = range(event);
        return {items + own.first, own.size()};
    }

    // The event that holds an item.
    HOST_DEVICE std::uint32_t event_of(std::uint32_t item) const {
        return first_where(0, event_count, [&](int event) { return item < starts[event + 1]; });
    }
};

// Items in no particular order. Threads claim places with an atomicAdd on the count.
template <class T>
struct append_list {
    T* items = nullptr;
    std::uint32_t capacity = 0;
    std::uint32_t* count = nullptr;

    // Once it is complete. If the items did not fit, it looks empty.
    HOST_DEVICE index_range range() const { return {0, *count <= capacity ? *count : 0}; }
};

}  // namespace pixeltrack
