// From tracks to vertices.
#pragma once

#include "pixeltrack/kernels/steps.hpp"
#include "pixeltrack/modules/batch_plan.hpp"
#include "pixeltrack/modules/workspace.hpp"

namespace pixeltrack {

class vertex_module {
public:
    vertex_module(buffer_home home, workspace& space, bool download)
        : stream_(home.stream), space_(space), vertices_(home, "vertices", download_if(download)) {}

    // An estimate of the workspace that this module needs.
    static std::size_t workspace_bytes(const batch_plan& plan) {
        return std::size_t{98} * plan.room.tracks;
    }

    void run(const batch_plan& plan, const per_event<track>& tracks) {
        const append_list<vertex> vertices{vertices_.for_kernels(plan.room.vertices),
                                           plan.room.vertices, plan.counts.vertex_count};
        workspace::turn turn(space_, stream_);
        plan.timer->begin("vertices");
        steps::find_vertices(
            {tracks, vertices, plan.counts.first_vertex, plan.counts.vertex_counts}, turn);
    }

    lane_buffer<vertex>& output() { return vertices_; }
    const lane_buffer<vertex>& output() const { return vertices_; }

private:
    cudaStream_t stream_;
    workspace& space_;
    lane_buffer<vertex> vertices_;
};

}  // namespace pixeltrack
