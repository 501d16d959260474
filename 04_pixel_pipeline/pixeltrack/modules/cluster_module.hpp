// From raw events to clusters: packs the batch's words, uploads them, and runs two steps.
#pragma once

#include <vector>

#include "pixeltrack/data/raw_event.hpp"
#include "pixeltrack/kernels/steps.hpp"
#include "pixeltrack/modules/batch_plan.hpp"
#include "pixeltrack/modules/device_conditions.hpp"
#include "pixeltrack/modules/launch_graph.hpp"

namespace pixeltrack {

class cluster_module {
public:
    cluster_module(buffer_home home, workspace& space, bool download)
        : home_(home), space_(space), downloads_(download) {}

    // An estimate of the workspace that this module needs.
    static std::size_t workspace_bytes(const batch_plan& plan) {
        return std::size_t{42} * plan.room.words + std::size_t{16'000} * plan.event_count;
    }

    // Copies the data words into one array, and returns the index of each event's first word.
    // Throws too_busy.
    std::span<const std::uint32_t> prepare(std::span<const std::uint32_t> feds,
                                           std::span<const raw_event* const> events);

    per_event<cluster> run(const batch_plan& plan, const device_conditions& setup);

    index_range words_of(std::size_t event) const {
        return {word_starts_[event], word_starts_[event + 1]};
    }

    // Call this after the kernels have finished reading the uploaded arrays.
    void release();

    void download(const list_sizes& sizes);

    // Fills in digis, hit_of_digi and errors, once the download is done.
    void read(std::size_t event, const list_sizes& sizes, event_products& products) const;

private:
    std::size_t segment_words() const {
        return segment_count_ * (sizeof(steps::fed_segment) / sizeof(std::uint32_t));
    }

    buffer_home home_;
    workspace& space_;
    bool downloads_;
    launch_graph graph_;
    std::vector<std::uint32_t> word_starts_;
    std::uint32_t segment_count_ = 0;

    lane_buffer<std::uint32_t> words_{home_, "raw words", memory::usage::upload};
    lane_buffer<cluster> clusters_{home_, "clusters"};

    // Unless the host wants them, these three stay empty, and the workspace holds their contents.
    lane_buffer<digi> digis_{home_, "digis", memory::usage::download};
    lane_buffer<readout_error> errors_{home_, "readout errors", memory::usage::download};
    lane_buffer<std::int32_t> hit_of_digi_{home_, "hit of digi", memory::usage::download};
};

}  // namespace pixeltrack
