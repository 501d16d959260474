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
          ending_on_(home, "doublets ending on hit"),
          tracks_(home, "tracks", download_if(download)) {}

    per_event<track> run(const batch_plan& plan, const per_event<hit>& hits,
                         const device_conditions& setup) {
        const list_sizes& room = plan.room;
        const append_list<doublet> doublets{doublets_.for_kernels(room.doublets), room.doublets,
                                            plan.counts.doublet_count};
        index_range* ending_on = ending_on_.for_kernels(room.hits);
        const per_event<track> tracks{tracks_.for_kernels(room.tracks), room.tracks,
                                      plan.counts.track_starts, plan.event_count};

        plan.timer->begin("doublets");
        steps::find_doublets({hits, doublets, ending_on}, context_);
        plan.timer->begin("ntuplets");
        steps::find_ntuplets(
            {hits, doublets, ending_on, tracks, plan.counts.link_count, room.links}, context_);
        plan.timer->begin("fit");
        steps::fit_tracks({hits, setup.geometry().modules, tracks}, context_);
        plan.timer->begin("quality");
        steps::judge_quality({hits, tracks, plan.counts.good_tracks}, context_);
        return tracks;
    }

    lane_buffer<track>& output() { return tracks_; }
    const lane_buffer<track>& output() const { return tracks_; }

private:
    module_context context_;
    lane_buffer<doublet> doublets_;
    lane_buffer<index_range> ending_on_;
    lane_buffer<track> tracks_;
};

}  // namespace pixeltrack
