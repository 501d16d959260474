// Texture and surface objects.

#include <array>
#include <map>

#include "simulator/api/arrays.hpp"
#include "simulator/executor/kernel.hpp"
#include "simulator/executor/precedents.hpp"
#include "simulator/watch/texture_reads.hpp"

using namespace sim;

namespace {

// By handle.
using surface_table = std::map<std::uintptr_t, texel_grid>;

texel_grid texels_of(const cudaResourceDesc& resource) {
    if (resource.resType == cudaResourceTypeArray) return array_of(resource.res.array.array);
    texel_grid grid = {};
    if (resource.resType == cudaResourceTypeLinear) {
        const auto& linear = resource.res.linear;
        const std::uint64_t texel_bytes = grid_of(linear.desc, 1, 0, 0).texel_bytes();
        grid = grid_of(linear.desc, linear.sizeInBytes / texel_bytes, 0, 0);
        grid.layout.address = address_of(linear.devPtr);
    } else {
        require(resource.resType == cudaResourceTypePitch2D);
        const auto& rows = resource.res.pitch2D;
        grid = grid_of(rows.desc, rows.width, rows.height, 0);
        grid.layout = {address_of(rows.devPtr), rows.pitchInBytes};
    }
    require(allocation_holding({grid.layout.address, 1, access_kind::read}) != nullptr);
    return grid;
}

}  // namespace

void* cudasim::surface_place(cudaSurfaceObject_t surface, int x_bytes, int y, int z,
                             size_t size_bytes, cudaSurfaceBoundaryMode mode) noexcept {
    require_device_code();
    const mode_scope unwatched(mode::simulator);
    const auto found = the_only<surface_table>().find(surface);
    if (found == the_only<surface_table>().end()) {
        diagnose_texture(" uses a surface that was never created, or has been destroyed.",
                         "check the result of cudaCreateSurfaceObject.");
    }
    const texel_grid& grid = found->second;
    const std::array<std::int64_t, 3> asked = {x_bytes, y, z};
    const std::array<std::int64_t, 3> last = {std::int64_t(grid.layout.row_pitch - size_bytes),
                                              grid.size[1] - 1, grid.size[2] - 1};
    std::array<std::int64_t, 3> at = {};
    for (int axis = 0; axis < 3; ++axis)
        at.at(axis) = std::max<std::int64_t>(std::min(asked.at(axis), last.at(axis)), 0);
    if (at != asked && mode == cudaBoundaryModeZero) return nullptr;
    if (at != asked && mode == cudaBoundaryModeTrap) {
        diagnose_in_kernel(
            {"out_of_bounds",
             current_device_site(),
             {text(current_thread_name(), " uses a surface at byte ", x_bytes, " of row ", y,
                   " of slice ", z, "."),
              text("The surface is ", bytes_text(grid.layout.row_pitch), " by ", grid.size[1],
                   " by ", grid.size[2], ".")},
             "check the coordinates against its size. The first counts bytes, and not elements."});
    }
    return reinterpret_cast<void*>(grid.layout.address + at[2] * grid.layout.slice_pitch +
                                   at[1] * grid.layout.row_pitch + at[0]);
}

cudaError_t cudaCreateTextureObject(cudaTextureObject_t* handle, const cudaResourceDesc* resource,
                                    const cudaTextureDesc* sampling,
                                    const cudaResourceViewDesc* view) {
    return api_call(__func__, [&] {
        require(resource != nullptr && sampling != nullptr && view == nullptr);
        const texel_grid grid = texels_of(*resource);
        texture made = {grid.layout.address,
                        {grid.texel_bytes(), grid.layout.row_pitch, grid.layout.slice_pitch},
                        grid.size,
                        grid.format,
                        grid.channel_count(),
                        (grid.flags & cudaArrayCubemap) != 0,
                        *sampling};
        if (made.is_cube_map) {
            made.sampling.normalizedCoords = 1;
            std::ranges::fill(made.sampling.addressMode, cudaAddressModeClamp);
        }
        const cudaChannelFormatDesc& format = made.format;
        require(!made.gives_floats() || format.f == cudaChannelFormatKindFloat || format.x < 32,
                cudaErrorInvalidNormSetting);
        require(sampling->filterMode == cudaFilterModePoint || made.gives_floats(),
                cudaErrorInvalidFilterSetting);
        static cudaTextureObject_t count = 0;
        give(handle, ++count);
        the_only<texture_table>()[count] = made;
    });
}

cudaError_t cudaDestroyTextureObject(cudaTextureObject_t handle) {
    return api_call(__func__, [&] {
        require(handle == 0 || the_only<texture_table>().erase(handle) == 1);
        precedents::forget_all();
    });
}

cudaError_t cudaCreateSurfaceObject(cudaSurfaceObject_t* handle, const cudaResourceDesc* resource) {
    return api_call(__func__, [&] {
        require(resource != nullptr && resource->resType == cudaResourceTypeArray);
        const texel_grid& grid = array_of(resource->res.array.array);
        static cudaSurfaceObject_t count = 0;
        give(handle, ++count);
        the_only<surface_table>()[count] = grid;
    });
}

cudaError_t cudaDestroySurfaceObject(cudaSurfaceObject_t handle) {
    return api_call(__func__, [&] {
        require(handle == 0 || the_only<surface_table>().erase(handle) == 1);
        precedents::forget_all();
    });
}
