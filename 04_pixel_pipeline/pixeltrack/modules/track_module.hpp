// From hits to tracks, in four steps: doublets, n-tuplets, fit and quality.
#pragma once

#include "pixeltrack/kernels/steps.hpp"
#include "pixeltrack/modules/batch_plan.hpp"
#include "pixeltrack/modules/device_conditions.hpp"
#include "pixeltrack/modules/scan_buffer.hpp"

namespace pixeltrack {

class track_module {
public:
    track_module(buffer_home home, bool download)
        : home_(home), tracks_(home, "tracks", download_if(download)) {}

    per_event<track> run(const batch_plan& plan, const per_event<hit>& hits,
                         const device_conditions& setup);

    lane_buffer<track>& output() { return tracks_; }
    const lane_buffer<track>& output() const { return tracks_; }

private:
    buffer_home home_;
    lane_buffer<track> tracks_;
    scan_buffer scan_{home_};

    lane_buffer<doublet> doublets_{home_, "doublets"};
    lane_buffer<std::uint32_t> first_doublet_{home_, "first doublet of hit"};
    lane_buffer<hit_key> keys_{home_, "sorted hits"};
    lane_buffer<std::uint32_t> places_in_bin_{home_, "places in bin"};
    lane_buffer<std::uint32_t> bin_starts_{home_, "bin starts"};

    lane_buffer<link> links_{home_, "links"};
    lane_buffer<std::uint32_t> first_link_{home_, "first link of doublet"};
    lane_buffer<std::uint32_t> longest_chain_{home_, "longest chain of doublet"};
    lane_buffer<bool> linked_{home_, "doublet is linked"};
    lane_buffer<bool> dead_{home_, "doublet is dead"};
    lane_buffer<bool> continues_{home_, "doublet continues"};
    lane_buffer<std::uint32_t> tracks_stored_{home_, "tracks stored"};

    lane_buffer<std::uint32_t> first_use_{home_, "first use of hit"};
    lane_buffer<std::uint32_t> next_use_{home_, "next use of hit"};
    lane_buffer<bool> won_doublets_{home_, "track won its doublets"};
};

}  // namespace pixeltrack
