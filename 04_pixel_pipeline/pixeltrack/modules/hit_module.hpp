// From clusters to hits.
#pragma once

#include "pixeltrack/kernels/steps.hpp"
#include "pixeltrack/modules/device_conditions.hpp"
#include "pixeltrack/modules/workspace.hpp"

namespace pixeltrack {

class hit_module {
public:
    hit_module(buffer_home home, workspace& space, bool download)
        : stream_(home.stream), space_(space), hits_(home, "hits", download_if(download)) {}

    per_event<hit> run(const per_event<cluster>& clusters, const vector3* beam,
                       const device_conditions& setup) {
        hit* hits = hits_.for_kernels(clusters.capacity);
        workspace::turn turn(space_, stream_);
        steps::make_hits({clusters, setup.geometry(), beam, hits}, turn);
        return {hits, clusters.capacity, clusters.starts, clusters.event_count};
    }

    lane_buffer<hit>& output() { return hits_; }
    const lane_buffer<hit>& output() const { return hits_; }

private:
    cudaStream_t stream_;
    workspace& space_;
    lane_buffer<hit> hits_;
};

}  // namespace pixeltrack
