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
__device__ vector3 in_software([[maybe_unused]] const field::grid& map,
                               [[maybe_unused]] vector3 position_mm) {
    // TODO: the weighted sum of the eight nodes around the position.
    return {};
}

// `texture` holds the nodes of `map`. tex3D<float4>(texture, u, v, w) interpolates among them.
__device__ vector3 by_texture([[maybe_unused]] cudaTextureObject_t texture,
                              [[maybe_unused]] const field::grid& map,
                              [[maybe_unused]] vector3 position_mm) {
    // TODO: the same value, from one fetch.
    return {};
}

// What to send to the GPU, when every position has a z from `low_mm` to `high_mm`.
// Both are inside the map, or on its edge, and they may be equal.
field::grid part_between(field::grid map, [[maybe_unused]] float low_mm,
                         [[maybe_unused]] float high_mm) {
    // TODO: a smaller map that gives the same values there. Point into the same nodes.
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
