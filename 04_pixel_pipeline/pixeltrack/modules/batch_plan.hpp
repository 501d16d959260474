// What the modules must agree on for one batch: the capacity of each output array, and where its
// counts go.
#pragma once

#include <cstdint>
#include <span>

#include "pixeltrack/kernels/arrays.hpp"
#include "pixeltrack/modules/step_timer.hpp"

namespace pixeltrack {

// A number for each list. Except for the words, only the device knows how long they are.
struct list_sizes {
    std::uint32_t words = 0;
    std::uint32_t errors = 0;
    std::uint32_t hits = 0;
    std::uint32_t doublets = 0;
    std::uint32_t links = 0;
    std::uint32_t tracks = 0;
    std::uint32_t vertices = 0;

    bool operator==(const list_sizes&) const = default;
};

// Every count that the host will want, in one array, so that one call clears them and one fetches
// them. T is const on the host.
template <class T>
struct batch_counts {
    static std::size_t length(std::size_t event_count) { return 4 + 6 * (event_count + 1); }

    batch_counts() = default;
    batch_counts(T* array, std::size_t event_count)
        : all(array),
          error_count(array),
          doublet_count(array + 1),
          link_count(array + 2),
          vertex_count(array + 3),
          hit_starts(array + 4),
          track_starts(hit_starts + event_count + 1),
          active_modules(track_starts + event_count + 1),
          good_tracks(active_modules + event_count + 1),
          first_vertex(good_tracks + event_count + 1),
          vertex_counts(first_vertex + event_count + 1) {}

    T* all = nullptr;
    T* error_count = nullptr;
    T* doublet_count = nullptr;
    T* link_count = nullptr;
    T* vertex_count = nullptr;
    // indexed by event
    T* hit_starts = nullptr;
    T* track_starts = nullptr;
    T* active_modules = nullptr;
    T* good_tracks = nullptr;
    T* first_vertex = nullptr;
    T* vertex_counts = nullptr;
};

struct batch_plan {
    std::uint32_t event_count = 0;
    list_sizes room;
    batch_counts<std::uint32_t> counts;  // on the device
    step_timer* timer = nullptr;
};

// Chooses each list's capacity. It estimates from the number of words, and raises the estimate
// after an overflow. Capacities never shrink, so a lane's batches soon all have the same ones.
class room_planner {
public:
    // Event e has the words from word_starts[e] to before word_starts[e + 1].
    list_sizes plan(std::span<const std::uint32_t> word_starts);

    // The same for events of equal size.
    list_sizes plan(std::uint32_t word_count, std::uint32_t event_count);

    // Whether every list was within its planned capacity. If not, the next plan is larger. Throws
    // too_busy past a limit.
    bool check(const list_sizes& needed);

private:
    list_sizes room_;
};

}  // namespace pixeltrack
