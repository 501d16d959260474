// Weighted sums of positions, which become mean positions when divided by their weights.
#pragma once

#include <cuda_runtime.h>

#include <cstdint>

struct cluster {
    float x;
    float y;
    float weight;
};

struct batch {
    cluster* clusters;
    int count;  // may be 0
};

enum class processor : std::uint8_t { cpu, gpu };

__host__ __device__ inline void normalise(cluster& sums) {
    if (sums.weight != 0) {
        sums.x /= sums.weight;
        sums.y /= sums.weight;
    }
    sums.weight = 0;
}
