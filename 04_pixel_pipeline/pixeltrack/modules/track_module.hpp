// From hits to tracks, in four steps: doublets, n-tuplets, fit and quality.
#pragma once

#include "pixeltrack/kernels/steps.hpp"
#include "pixeltrack/modules/batch_plan.hpp"
#include "pixeltrack/modules/device_conditions.hpp"
#include "pixeltrack/modules/launch_graph.hpp"

namespace pixeltrack {

class track_module {
public:
    track_module(buffer_home home, workspace& space, bool download)
        : stream_(home.stream), space_(space), tracks_(home, "tracks", download_if(download)) {}

    // An estimate of the workspace that this module needs. The n-tuplets need most.
    static std::size_t workspace_bytes(const batch_plan& plan) {
        const list_sizes& room = plan.room;
        return std::size_t{20} * room.doublets + std::size_t{86} * room.links +
               std::size_t{16} * room.hits + std::size_t{32'000} * plan.event_count;
    }

    per_event<track> run(const batch_plan& plan, const per_event<hit>& hits,
                         const device_conditions& setup) {
        const list_sizes& room = plan.room;
        const per_event<track> tracks{tracks_.for_kernels(room.tracks), room.tracks,
                                      plan.counts.track_starts, plan.event_count};
        workspace::turn turn(space_, stream_);
        const append_list<doublet> doublets{turn.for_all_steps<doublet>("doublets", room.doublets),
                                            room.doublets, plan.counts.doublet_count};
        auto* ending_on = turn.for_all_steps<index_range>("doublets ending on hit", room.hits);

        graph_.run(plan, turn, hits.items, [&] {
            plan.timer->begin("doublets");
            steps::find_doublets({hits, doublets, ending_on}, turn.next_step());
            plan.timer->begin("ntuplets");
            steps::find_ntuplets(
                {hits, doublets, ending_on, tracks, plan.counts.link_count, room.links},
                turn.next_step());
            plan.timer->begin("fit");
            steps::fit_tracks({hits, setup.geometry().modules, tracks}, turn.next_step());
            plan.timer->begin("quality");
            steps::judge_quality({hits, tracks, plan.counts.good_tracks}, turn.next_step());
        });
        return tracks;
    }

    lane_buffer<track>& output() { return tracks_; }
    const lane_buffer<track>& output() const { return tracks_; }

private:
    cudaStream_t stream_;
    workspace& space_;
    launch_graph graph_;
    lane_buffer<track> tracks_;
};

}  // namespace pixeltrack
