// From clusters to hits.
#pragma once

#include "pixeltrack/kernels/steps.hpp"
#include "pixeltrack/modules/device_conditions.hpp"
#include "pixeltrack/modules/module_context.hpp"

namespace pixeltrack {

class hit_module {
public:
    hit_module(buffer_home home, bool download)
        : context_(home), hits_(home, "hits", download_if(download)) {}

    per_event<hit> run(const per_event<cluster>& clusters, const vector3* beam,
                       const device_conditions& setup) {
        hit* hits = hits_.for_kernels(clusters.capacity);
        steps::make_hits({clusters, setup.geometry(), beam, hits}, context_);
        return {hits, clusters.capacity, clusters.starts, clusters.event_count};
    }

    lane_buffer<hit>& output() { return hits_; }
    const lane_buffer<hit>& output() const { return hits_; }

private:
    module_context context_;
    lane_buffer<hit> hits_;
};

}  // namespace pixeltrack
