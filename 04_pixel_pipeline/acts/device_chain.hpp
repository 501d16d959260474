// The chain on a GPU, in any memory variant. Both classes keep their buffers from one batch to the
// next, and enlarge those that prove too small.
#pragma once

#include "acts/kernels/launches.hpp"
#include "acts/serial.hpp"
#include "memory/buffer.hpp"
#include "memory/stream.hpp"

namespace acts {

// From space points to seeds. Bins and doublets never leave the GPU.
class device_seeding {
public:
    device_seeding(memory::variant how, const memory::stream& stream);

    // Puts a batch where the GPU can fetch it.
    void load(const event_batch& batch);

    // Uploads and seeds that batch, waits, and returns the number of seeds. Only counts come back.
    index_t run(unsigned block_size = 32);

    // In no particular order, and valid until the next load.
    std::span<const seed> fetch_seeds();

    // For later steps: all but the pool and the predictions.
    track_search search() const;

private:
    memory::variant how_;
    const memory::stream& stream_;
    index_t point_count_ = 0;
    index_t event_count_ = 0;
    index_t most_middles_ = 0;
    index_t seed_count_ = 0;
    memory::buffer<space_point> points_;
    memory::buffer<index_t> event_starts_;
    memory::buffer<binned_point> binned_;
    memory::buffer<index_t> bin_starts_;
    memory::buffer<doublet> doublets_;
    memory::buffer<seed> seeds_;
    memory::buffer<seeding_totals> totals_;
};

// From space points to fitted tracks, and the modules that those cross.
class device_chain {
public:
    // The geometry is uploaded here, once.
    device_chain(memory::variant how, const packed_detector<float>& geometry);

    chain_result run(const event_batch& batch, fitter how_to_fit = fitter::per_thread);

private:
    std::vector<track_candidate> find_candidates();
    void fit_and_propagate(chain_result& result, fitter how_to_fit);

    memory::variant how_;
    memory::stream stream_;
    device_seeding seeding_;
    memory::buffer<std::byte> geometry_bytes_;
    detector<float> geometry_;
    memory::buffer<hit_link> links_;
    memory::buffer<track_state> predictions_;
    memory::buffer<index_t> link_counts_;
    memory::buffer<track_candidate> candidates_;
    memory::buffer<track_hits> tracks_;
    memory::buffer<fit_result> fits_;
    memory::buffer<free_track<float>> starts_;
    memory::buffer<journey<float>> journeys_;
    memory::buffer<index_t> modules_;
};

}  // namespace acts
