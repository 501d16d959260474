// Texture and surface objects.

#include <array>
#include <cmath>
#include <cstring>
#include <map>

#include "simulator/api/arrays.hpp"
#include "simulator/executor/kernel.hpp"
#include "simulator/executor/precedents.hpp"
#include "simulator/watch/watch.hpp"

using namespace sim;

namespace {

struct texture {
    texel_grid texels;
    cudaTextureDesc sampling;

    bool gives_floats() const {
        return texels.format.f == cudaChannelFormatKindFloat ||
               sampling.readMode == cudaReadModeNormalizedFloat;
    }
};

// By handle.
using texture_table = std::map<std::uintptr_t, texture>;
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

// --- Sampling ---

using channels = std::array<double, 4>;  // a double holds any channel exactly

template <typename T>
double load(std::uintptr_t address, bool is_normalised) {
    const double value = *reinterpret_cast<const T*>(address);
    return is_normalised ? std::max(value / std::numeric_limits<T>::max(), -1.0) : value;
}

double load_channel(const texture& read, std::uintptr_t address) {
    const cudaChannelFormatDesc& format = read.texels.format;
    if (format.f == cudaChannelFormatKindFloat) return load<float>(address, false);
    const bool scales = read.gives_floats();
    if (format.f == cudaChannelFormatKindSigned) {
        if (format.x == 8) return load<std::int8_t>(address, scales);
        return format.x == 16 ? load<std::int16_t>(address, scales) : load<int>(address, scales);
    }
    if (format.x == 8) return load<std::uint8_t>(address, scales);
    return format.x == 16 ? load<std::uint16_t>(address, scales) : load<unsigned>(address, scales);
}

// Gives -1 for the border. Wrapping and mirroring need normalised coordinates.
std::int64_t inside(std::int64_t index, std::int64_t size, cudaTextureAddressMode mode,
                    bool is_normalised) {
    if (mode == cudaAddressModeBorder) return index >= 0 && index < size ? index : -1;
    if (mode == cudaAddressModeClamp || !is_normalised)
        return std::clamp<std::int64_t>(index, 0, size - 1);
    const std::int64_t period = mode == cudaAddressModeWrap ? size : 2 * size;
    const std::int64_t phase = (index % period + period) % period;
    return phase < size ? phase : period - 1 - phase;
}

channels texel_at(const texture& read, std::array<std::int64_t, 3> index, const void* code) {
    const texel_grid& grid = read.texels;
    channels values = {};
    if (std::ranges::min(index) < 0) {
        std::ranges::copy(read.sampling.borderColor, values.begin());
        return values;
    }
    const std::uintptr_t address = grid.layout.address + index[2] * grid.layout.slice_pitch +
                                   index[1] * grid.layout.row_pitch + index[0] * grid.texel_bytes();
    watch_device_access({address, grid.texel_bytes(), access_kind::read, code});
    for (int i = 0; i < grid.channel_count(); ++i) {
        values.at(i) = load_channel(read, address + i * grid.format.x / 8);
    }
    return values;
}

// Sums over the corners of the cell around the point. Texels are centred on the half-integers.
channels sample(const texture& read, const cudasim::texture_read& at, const void* code) {
    const cudaTextureDesc& how = read.sampling;
    const bool is_linear = how.filterMode == cudaFilterModeLinear;
    const std::array point = {at.x, at.y, at.z};
    channels sum = {};
    for (int corner = 0; corner < (is_linear ? 1 << at.dimensions : 1); ++corner) {
        std::array<std::int64_t, 3> index = {
            0, 0, std::clamp<std::int64_t>(at.layer, 0, read.texels.size[2] - 1)};
        double weight = 1;
        for (int axis = 0; axis < at.dimensions; ++axis) {
            const std::int64_t size = read.texels.size.at(axis);
            const double scaled =
                point.at(axis) * (how.normalizedCoords ? size : 1) - (is_linear ? 0.5 : 0);
            const double position = std::isnan(scaled) ? 0 : std::clamp(scaled, -1e15, 1e15);
            // The hardware keeps eight bits of the fraction.
            const double fraction = std::round((position - std::floor(position)) * 256) / 256;
            const int step = corner >> axis & 1;
            if (is_linear) weight *= step != 0 ? fraction : 1 - fraction;
            index.at(axis) = inside(std::int64_t(std::floor(position)) + step, size,
                                    how.addressMode[axis], how.normalizedCoords != 0);
        }
        if (weight == 0) continue;
        const channels values = texel_at(read, index, code);
        for (std::size_t i = 0; i < sum.size(); ++i) sum.at(i) += weight * values.at(i);
    }
    return sum;
}

// A cube map is six layers, and a direction picks a point on one. Filtering stops at its edge.
cudasim::texture_read on_face(const cudasim::texture_read& towards) {
    const auto [x, y, z] = std::array{towards.x, towards.y, towards.z};
    const double most = std::max({std::abs(x), std::abs(y), std::abs(z)});
    const auto at = [&](int face, double s, double t) {
        return cudasim::texture_read{towards.texture,    2, (s / most + 1) / 2,
                                     (t / most + 1) / 2, 0, face};
    };
    if (std::abs(z) == most) return z >= 0 ? at(4, x, -y) : at(5, -x, -y);
    if (std::abs(y) == most) return y >= 0 ? at(2, x, z) : at(3, x, -z);
    return x >= 0 ? at(0, -z, -y) : at(1, z, -y);
}

[[noreturn]] void diagnose_texture(const char* fact, const char* advice) {
    diagnose_in_kernel(
        {"invalid_texture", current_device_site(), {text(current_thread_name(), fact)}, advice});
}

}  // namespace

void cudasim::read_texture(const texture_read& read, void* result, size_t result_bytes) noexcept {
    require_device_code();
    const mode_scope unwatched(mode::simulator);
    const auto found = the_only<texture_table>().find(read.texture);
    if (found == the_only<texture_table>().end()) {
        diagnose_texture(" reads a texture that was never created, or has been destroyed.",
                         "check the result of cudaCreateTextureObject.");
    }
    const texture& source = found->second;
    const std::size_t channel_bytes =
        source.gives_floats() ? sizeof(float) : source.texels.format.x / 8;
    if (result_bytes % channel_bytes != 0 || result_bytes > 4 * channel_bytes) {
        diagnose_texture(" reads a texture as a type that its texels do not have.",
                         "make the type, the channel format and the read mode agree.");
    }
    const void* code = __builtin_return_address(0);
    channels values = {};
    if (read.dimensions != 0) {
        values = sample(source,
                        (source.texels.flags & cudaArrayCubemap) != 0 ? on_face(read) : read, code);
    } else if (read.x >= 0 && read.x < source.texels.size[0]) {
        values = texel_at(source, {std::int64_t(read.x), 0, 0}, code);
    }
    for (std::size_t i = 0; i < result_bytes / channel_bytes; ++i) {
        // The low bytes of an integer come first, so this serves every width.
        const std::int64_t bits = source.gives_floats()
                                      ? std::bit_cast<std::uint32_t>(float(values.at(i)))
                                      : std::int64_t(values.at(i));
        std::memcpy(static_cast<std::byte*>(result) + i * channel_bytes, &bits, channel_bytes);
    }
}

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
        texture made = {texels_of(*resource), *sampling};
        if ((made.texels.flags & cudaArrayCubemap) != 0) {
            made.sampling.normalizedCoords = 1;
            std::ranges::fill(made.sampling.addressMode, cudaAddressModeClamp);
        }
        const cudaChannelFormatDesc& format = made.texels.format;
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
