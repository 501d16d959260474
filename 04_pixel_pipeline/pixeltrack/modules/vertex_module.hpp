// From tracks to vertices.
#pragma once

#include "pixeltrack/kernels/steps.hpp"
#include "pixeltrack/modules/batch_plan.hpp"
#include "pixeltrack/modules/lane_buffer.hpp"

namespace pixeltrack {

class vertex_module {
public:
    vertex_module(buffer_home home, bool download)
        : home_(home), vertices_(home, "vertices", download_if(download)) {}

    void run(const batch_plan& plan, const per_event<track>& tracks) {
        const list_sizes& room = plan.room;
        steps::find_vertices({.tracks = tracks,
                              .vertices = {vertices_.for_kernels(room.vertices), room.vertices,
                                           plan.counts.vertex_count},
                              .first_vertex = plan.counts.first_vertex,
                              .vertex_counts = plan.counts.vertex_counts,
                              .crossings = crossings_.for_kernels(room.tracks),
                              .sorted_crossings = sorted_crossings_.for_kernels(room.tracks),
                              .densities = densities_.for_kernels(room.tracks),
                              .parents = parents_.for_kernels(room.tracks),
                              .roots = roots_.for_kernels(room.tracks),
                              .parts = parts_.for_kernels(room.tracks),
                              .found = found_.for_kernels(room.tracks)},
                             home_.stream);
    }

    lane_buffer<vertex>& output() { return vertices_; }
    const lane_buffer<vertex>& output() const { return vertices_; }

private:
    buffer_home home_;
    lane_buffer<vertex> vertices_;

    lane_buffer<beam_crossing> crossings_{home_, "beam crossings"};
    lane_buffer<beam_crossing> sorted_crossings_{home_, "sorted beam crossings"};
    lane_buffer<int> densities_{home_, "track densities"};
    lane_buffer<int> parents_{home_, "track parents"};
    lane_buffer<int> roots_{home_, "track roots"};
    lane_buffer<tree_part> parts_{home_, "tree parts"};
    lane_buffer<found_vertex> found_{home_, "unsorted vertices"};
};

}  // namespace pixeltrack
