// The application's eight steps for one event at a time, on arrays that the caller owns.
#pragma once

#include <cuda_runtime.h>

#include <cstdint>
#include <vector>

#include "pixeltrack/kernels/steps.hpp"
#include "pixeltrack/modules/device_conditions.hpp"

namespace pixeltrack {

// Enough for any of the checker's events, and for CMS's.
constexpr std::uint32_t max_words = 1 << 19;
constexpr std::uint32_t max_segments = fed_count;
constexpr std::uint32_t max_hits = 1 << 15;
constexpr std::uint32_t max_tracks = 1 << 14;
constexpr std::uint32_t max_vertices = 64;

// The words of all the readout boards end to end, and a segment to say which are each board's.
struct packed_event {
    std::vector<std::uint32_t> words;
    std::vector<steps::fed_segment> segments;
};

// How much the steps found. A `starts` is 0 and then the number.
struct event_counts {
    std::uint32_t digi_starts[2];
    std::uint32_t hit_starts[2];
    std::uint32_t track_starts[2];
    std::uint32_t errors;
    std::uint32_t active_modules;
    std::uint32_t doublets;
    std::uint32_t links;
    std::uint32_t good_tracks;
    std::uint32_t first_vertex;
    std::uint32_t event_vertices;
    std::uint32_t vertices;
};

struct event_arrays {
    // Kernels only read these.
    const std::uint32_t* words;
    std::uint32_t word_count;
    const steps::fed_segment* segments;
    std::uint32_t segment_count;
    // Kernels write these, whatever they held before, and read them again.
    digi* digis;  // one for each word
    hit* hits;    // room for max_hits, and so on
    track* tracks;
    vertex* vertices;
    event_counts* counts;
};

// Returns at once. The steps' other arrays are device memory of their own, so the event before
// must be done.
void queue_steps(const event_arrays& arrays, const condition_views& tables, cudaStream_t stream);

}  // namespace pixeltrack
