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
        return format.x == 16 ? load_number<std::int16_t>(address, scales) : load_number<int>(address, scales);
    }
    if (format.x == 8) return load_number<std::uint8_t>(address, scales);
    return format.x == 16 ? load_number<std::uint16_t>(address, scales) : load_number<unsigned>(address, scales);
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

channels texel_at(const texture& read, std::array<std::int64_t, 3> index, const void* code) {
    channels values = {};
    if (std::ranges::min(index) < 0) {
        std::ranges::copy(read.sampling.borderColor, values.begin());
        return values;
    }
    std::uintptr_t address = read.address;
    for (int axis = 0; axis < 3; ++axis) address += index[axis] * read.pitch_bytes[axis];
    watch_device_access({address, read.pitch_bytes[0], access_kind::read, code});
    for (int i = 0; i < read.channel_count; ++i)
        values[i] = load_channel(read, address + i * read.format.x / 8);
    return values;
}

// Sums over the corners of the cell around the point. Texels are centred on the half-integers.
channels filtered(const texture& read, const cudasim::texture_read& at, const void* code) {
    const cudaTextureDesc& how = read.sampling;
    const bool is_linear = how.filterMode == cudaFilterModeLinear;
    const std::array point = {at.x, at.y, at.z};
    channels sum = {};
    for (int corner = 0; corner < (is_linear ? 1 << at.dimensions : 1); ++corner) {
        std::array<std::int64_t, 3> index = {
            0, 0, std::clamp<std::int64_t>(at.layer, 0, read.size[2] - 1)};
        double weight = 1;
        for (int axis = 0; axis < at.dimensions; ++axis) {
            const std::int64_t size = read.size.at(axis);
            const double scaled =
                point.at(axis) * (how.normalizedCoords ? size : 1) - (is_linear ? 0.5 : 0);
            const double position = std::isnan(scaled) ? 0 : std::clamp(scaled, -1e15, 1e15);
            const int step = corner >> axis & 1;
            if (is_linear) {
                // The hardware keeps eight bits of the fraction.
                const double fraction = std::round((position - std::floor(position)) * 256) / 256;
                weight *= step != 0 ? fraction : 1 - fraction;
            }
            index.at(axis) = index_inside(std::int64_t(std::floor(position)) + step, size,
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
    const std::size_t channel_bytes =
        source.gives_floats() ? sizeof(float) : source.format.x / 8;
    if (result_bytes % channel_bytes != 0 || result_bytes > 4 * channel_bytes) {
        diagnose_texture(" reads a texture as a type that its texels do not have.",
                         "make the type, the channel format and the read mode agree.");
    }
    const void* code = __builtin_return_address(0);
    channels values = {};
    if (read.dimensions != 0) {
        values = filtered(source,
                        source.is_cube_map ? on_face(read) : read, code);
    } else if (read.x >= 0 && read.x < source.size[0]) {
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
