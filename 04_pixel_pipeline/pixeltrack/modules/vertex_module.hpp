// From tracks to vertices.
#pragma once

#include "pixeltrack/kernels/steps.hpp"
#include "pixeltrack/modules/batch_plan.hpp"
#include "pixeltrack/modules/module_context.hpp"

namespace pixeltrack {

class vertex_module {
public:
    vertex_module(buffer_home home, bool download)
        : context_(home), vertices_(home, "vertices", download_if(download)) {}

    void run(const batch_plan& plan, const per_event<track>& tracks) {
        const append_list<vertex> vertices{vertices_.for_kernels(plan.room.vertices),
                                           plan.room.vertices, plan.counts.vertex_count};
        plan.timer->begin("vertices");
        steps::find_vertices(
            {tracks, vertices, plan.counts.first_vertex, plan.counts.vertex_counts}, context_);
    }

    lane_buffer<vertex>& output() { return vertices_; }
    const lane_buffer<vertex>& output() const { return vertices_; }

private:
    module_context context_;
    lane_buffer<vertex> vertices_;
};

}  // namespace pixeltrack
