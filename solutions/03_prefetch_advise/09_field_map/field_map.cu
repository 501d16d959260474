// Read a large 3D table between its nodes, in software and through a texture.
//
// A field::grid has origin_mm, spacing_mm and counts, each indexed by axis (0 to 2), and `nodes`.
// Node (i, j, k) lies at origin + (i, j, k) * spacing, and holds the floats x, y and z. It is
// map.nodes[map.index(i, j, k)], with i varying fastest and k slowest.

#include "field/texture.hpp"
#include "workbook/cuda/hints.hpp"
#include "workbook/cuda/launch.hpp"

using vector3 = algebra::vector3<float>;  // {x, y, z}, v[axis], v + w, number * v

// BEGIN your code
// Every position is inside the map, though it may be on its very edge.
__device__ vector3 in_software(const field::grid& map, vector3 position_mm) {
    int below[3];
    int above[3];
    float fraction[3];
    for (int axis = 0; axis < 3; ++axis) {
        const float steps = (position_mm[axis] - map.origin_mm[axis]) / map.spacing_mm[axis];
        below[axis] = static_cast<int>(steps);
        // On the far edge there is no next node. Its weight would be 0, but it would still be read.
        above[axis] = min(below[axis] + 1, map.counts[axis] - 1);
        fraction[axis] = steps - below[axis];
    }
    vector3 sum;
    for (int corner = 0; corner < 8; ++corner) {
        int at[3];
        float weight = 1;
        for (int axis = 0; axis < 3; ++axis) {
            const bool is_above = (corner >> axis & 1) != 0;
            at[axis] = is_above ? above[axis] : below[axis];
            weight *= is_above ? fraction[axis] : 1 - fraction[axis];
        }
        const field::node value = map.nodes[map.index(at[0], at[1], at[2])];
        sum = sum + weight * vector3{value.x, value.y, value.z};
    }
    return sum;
}

// `texture` holds the nodes of `map`. tex3D<float4>(texture, u, v, w) interpolates among them.
__device__ vector3 by_texture(cudaTextureObject_t texture, const field::grid& map,
                              vector3 position_mm) {
    float u[3];
    // A texel's value belongs to its centre, so node 0 is at 0.5.
    for (int axis = 0; axis < 3; ++axis)
        u[axis] = (position_mm[axis] - map.origin_mm[axis]) / map.spacing_mm[axis] + 0.5f;
    const float4 value = tex3D<float4>(texture, u[0], u[1], u[2]);
    return {value.x, value.y, value.z};
}

// What to send to the GPU, when every position has a z from `low_mm` to `high_mm`.
// Both are inside the map, or on its edge, and they may be equal.
field::grid part_between(field::grid map, float low_mm, float high_mm) {
    // Slices of one z are adjacent in memory, so a run of them is a map too, and needs no copy.
    const int first = static_cast<int>(floorf((low_mm - map.origin_mm[2]) / map.spacing_mm[2]));
    const int last = static_cast<int>(ceilf((high_mm - map.origin_mm[2]) / map.spacing_mm[2]));
    map.nodes += map.index(0, 0, first);
    map.origin_mm[2] += first * map.spacing_mm[2];
    map.counts[2] = last - first + 1;
    return map;
}
// END your code

// Without a texture, it uses software.
__global__ void look_up(field::grid map, cudaTextureObject_t texture, const vector3* positions_mm,
                        vector3* found, int count) {
    const int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i >= count) return;
    found[i] = texture != 0 ? by_texture(texture, map, positions_mm[i])
                            : in_software(map, positions_mm[i]);
}

// The nodes are managed, and the host has filled them. The two arrays are in device memory.
void look_up_in_software(const field::grid& map, float low_mm, float high_mm,
                         const vector3* positions_mm, vector3* found, int count) {
    const field::grid part = part_between(map, low_mm, high_mm);
    prefetch(part.nodes, part.size_bytes(), 0);
    look_up<<<blocks_for(count), block_size>>>(part, 0, positions_mm, found, count);
    check(cudaGetLastError());
    check(cudaDeviceSynchronize());
}

// Here the nodes are in ordinary host memory.
void look_up_by_texture(const field::grid& map, float low_mm, float high_mm,
                        const vector3* positions_mm, vector3* found, int count) {
    const field::grid part = part_between(map, low_mm, high_mm);
    const field::texture copy(part);  // cudaMalloc3DArray, cudaMemcpy3D, cudaCreateTextureObject
    look_up<<<blocks_for(count), block_size>>>(part, copy.handle(), positions_mm, found, count);
    check(cudaGetLastError());
    check(cudaDeviceSynchronize());
}
