#include "simulator/watch/texture_reads.hpp"

#include <cmath>
#include <cstring>

#include "simulator/executor/kernel.hpp"
#include "simulator/watch/watch.hpp"

namespace sim {
namespace {

using channels = std::array<double, 4>;  // a double holds any channel exactly

template <typename T>
double load_number(std::uintptr_t address, bool is_normalised) {
    const double value = *reinterpret_cast<const T*>(address);
    return is_normalised ? std::max(value / std::numeric_limits<T>::max(), -1.0) : value;
}

double load_channel(const texture& read, std::uintptr_t address) {
    const cudaChannelFormatDesc& format = read.format;
    if (format.f == cudaChannelFormatKindFloat) return load_number<float>(address, false);
    const bool scales = read.gives_floats();
    if (format.f == cudaChannelFormatKindSigned) {
        if (format.x == 8) return load_number<std::int8_t>(address, scales);
        return format.x == 16 ? load_number<std::int16_t>(address, scales)
                              : load_number<int>(address, scales);
    }
    if (format.x == 8) return load_number<std::uint8_t>(address, scales);
    return format.x == 16 ? load_number<std::uint16_t>(address, scales)
                          : load_number<unsigned>(address, scales);
}

// Gives -1 for the border. Wrapping and mirroring need normalised coordinates.
std::int64_t index_inside(std::int64_t index, std::int64_t size, cudaTextureAddressMode mode,
                          bool is_normalised) {
    if (mode == cudaAddressModeBorder) return index >= 0 && index < size ? index : -1;
    if (mode == cudaAddressModeClamp || !is_normalised)
        return std::clamp<std::int64_t>(index, 0, size - 1);
    const std::int64_t period = mode == cudaAddressModeWrap ? size : 2 * size;
    const std::int64_t phase = (index % period + period) % period;
    return phase < size ? phase : period - 1 - phase;
}

channels channels_at(const texture& read, std::array<std::int64_t, 3> index, const void* code) {
    channels values = {};
    if (std::ranges::min(index) < 0) {
        std::ranges::copy(read.sampling.borderColor, values.begin());
        return values;
    }
    std::uintptr_t address = read.address;
    for (int axis = 0; axis < 3; ++axis) address += index[axis] * read.pitch_bytes[axis];
    watch_texel({address, read.pitch_bytes[0], access_kind::read, code});
    for (int i = 0; i < read.channel_count; ++i)
        values[i] = load_channel(read, address + i * read.format.x / 8);
    return values;
}

// Along one axis: the texels on either side of a point, and their weights.
struct neighbours {
    std::array<std::int64_t, 2> index = {};
    std::array<double, 2> weight = {1, 0};
};

// Texels are centred on the half-integers.
neighbours neighbours_of(const texture& read, int axis, double coordinate) {
    const cudaTextureDesc& how = read.sampling;
    const bool is_linear = how.filterMode == cudaFilterModeLinear;
    const std::int64_t size = read.size[axis];
    const double scaled = coordinate * (how.normalizedCoords ? size : 1) - (is_linear ? 0.5 : 0);
    const double position = std::isnan(scaled) ? 0 : std::clamp(scaled, -1e15, 1e15);
    const double first = std::floor(position);
    const auto index_at = [&](int step) {
        return index_inside(std::int64_t(first) + step, size, how.addressMode[axis],
                            how.normalizedCoords != 0);
    };
    if (!is_linear || position == first) return {{index_at(0)}};
    // The hardware keeps eight bits of the fraction.
    const double fraction = std::round((position - first) * 256) / 256;
    return {{index_at(0), index_at(1)}, {1 - fraction, fraction}};
}

// Sums over the corners of the cell around the point.
channels filtered(const texture& read, const cudasim::texture_read& at, const void* code) {
    const neighbours x = neighbours_of(read, 0, at.x);
    const neighbours y = at.dimensions > 1 ? neighbours_of(read, 1, at.y) : neighbours();
    const neighbours z =
        at.dimensions > 2 ? neighbours_of(read, 2, at.z)
                          : neighbours{{std::clamp<std::int64_t>(at.layer, 0, read.size[2] - 1)}};
    const bool is_one_texel = x.weight[1] == 0 && y.weight[1] == 0 && z.weight[1] == 0;
    channels sum = {};
    for (int corner = 0; corner < (is_one_texel ? 1 : 1 << at.dimensions); ++corner) {
        const auto [i, j, k] = std::array{corner & 1, corner >> 1 & 1, corner >> 2};
        const double weight = x.weight[i] * y.weight[j] * z.weight[k];
        if (weight == 0) continue;
        const channels values = channels_at(read, {x.index[i], y.index[j], z.index[k]}, code);
        for (int each = 0; each < 4; ++each) sum[each] += weight * values[each];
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

}  // namespace

void diagnose_texture(const char* fact, const char* advice) {
    diagnose_in_kernel(
        {"invalid_texture", current_device_site(), {text(current_thread_name(), fact)}, advice});
}

}  // namespace sim

using namespace sim;

void cudasim::read_texture(const texture_read& read, void* result, size_t result_bytes) noexcept {
    require_device_code();
    const mode_scope unwatched(mode::simulator);
    const auto found = the_only<texture_table>().find(read.texture);
    if (found == the_only<texture_table>().end()) {
        diagnose_texture(" reads a texture that was never created, or has been destroyed.",
                         "check the result of cudaCreateTextureObject.");
    }
    const texture& source = found->second;
    const std::size_t channel_bytes = source.gives_floats() ? sizeof(float) : source.format.x / 8;
    if (result_bytes % channel_bytes != 0 || result_bytes > 4 * channel_bytes) {
        diagnose_texture(" reads a texture as a type that its texels do not have.",
                         "make the type, the channel format and the read mode agree.");
    }
    const void* code = __builtin_return_address(0);
    channels values = {};
    if (read.dimensions != 0) {
        values = filtered(source, source.is_cube_map ? on_face(read) : read, code);
    } else if (read.x >= 0 && read.x < source.size[0]) {
        values = channels_at(source, {std::int64_t(read.x), 0, 0}, code);
    }
    for (std::size_t i = 0; i < result_bytes / channel_bytes; ++i) {
        // The low bytes of an integer come first, so this serves every width.
        const std::int64_t bits = source.gives_floats()
                                      ? std::bit_cast<std::uint32_t>(float(values.at(i)))
                                      : std::int64_t(values.at(i));
        auto* const place = static_cast<std::byte*>(result) + i * channel_bytes;
        channel_bytes == 4 ? std::memcpy(place, &bits, 4)
                           : std::memcpy(place, &bits, channel_bytes);
    }
}
