// From hits to tracks, in four steps: doublets, n-tuplets, fit and quality.
#pragma once

#include "pixeltrack/kernels/steps.hpp"
#include "pixeltrack/modules/batch_plan.hpp"
#include "pixeltrack/modules/device_conditions.hpp"
#include "pixeltrack/modules/module_context.hpp"

namespace pixeltrack {

class track_module {
public:
    track_module(buffer_home home, bool download)
        : context_(home),
          doublets_(home, "doublets"),
          first_doublet_(home, "first doublet of hit"),
          tracks_(home, "tracks", download_if(download)) {}

    per_event<track> run(const batch_plan& plan, const per_event<hit>& hits,
                         const device_conditions& setup) {
        const list_sizes& room = plan.room;
        const per_event<doublet> doublets{doublets_.for_kernels(room.doublets), room.doublets,
                                          plan.counts.doublet_starts, plan.event_count};
        std::uint32_t* first_doublet = first_doublet_.for_kernels(room.hits + 1);
        const per_event<track> tracks{tracks_.for_kernels(room.tracks), room.tracks,
                                      plan.counts.track_starts, plan.event_count};

        steps::find_doublets({hits, doublets, first_doublet}, context_);
        steps::find_ntuplets(
            {hits, doublets, first_doublet, tracks, plan.counts.link_count, room.links}, context_);
        steps::fit_tracks({hits, setup.geometry().modules, tracks}, context_);
        steps::judge_quality({hits, tracks}, context_);
        return tracks;
    }

    lane_buffer<track>& output() { return tracks_; }
    const lane_buffer<track>& output() const { return tracks_; }

private:
    module_context context_;
    lane_buffer<doublet> doublets_;
    lane_buffer<std::uint32_t> first_doublet_;
    lane_buffer<track> tracks_;
};

}  // namespace pixeltrack
