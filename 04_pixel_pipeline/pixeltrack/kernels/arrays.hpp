// The arrays that the steps hand to one another. Each holds a whole batch of events.
//
// Only the device knows how many items a step made, so the host never waits between steps. A step
// that needs more room than it was given still counts everything, and stores nothing out of bounds.
// The host sees the count at the end, grows the array and runs the batch again.
#pragma once

#include <cstdint>
#include <span>

#include "pixeltrack/data/host_device.hpp"

namespace pixeltrack {

struct index_range {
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

    // The event that holds an item, by bisection.
    HOST_DEVICE std::uint32_t event_of(std::uint32_t item) const {
        index_range events{0, event_count};
        while (events.size() > 1) {
            const std::uint32_t middle = events.first + events.size() / 2;
            events = starts[middle] <= item ? index_range{middle, events.end}
                                            : index_range{events.first, middle};
        }
        return events.first;
    }
};

// Items in no particular order. A thread claims a place with atomicAdd(count, 1).
template <class T>
struct append_list {
    T* items = nullptr;
    std::uint32_t capacity = 0;
    std::uint32_t* count = nullptr;
};

}  // namespace pixeltrack
