// The tests of whether one particle could have made two hits, if it came from the beam line with at
// least 0.5 GeV.
#pragma once

#include <algorithm>
#include <array>
#include <cmath>
#include <cstdlib>
#include <numbers>

#include "pixeltrack/data/products.hpp"

namespace pixeltrack {

struct layer_pair {
    layer inner;
    layer outer;
    std::int16_t largest_turn;  // 522, 626 and 730 are 0.05, 0.06 and 0.07 rad
    float lowest_inner_z;
    float highest_inner_z;
    float largest_radial_step;
};

constexpr int layer_pair_count = 19;

// The pairs that skip a layer find particles that left no hit on it.
HOST_DEVICE constexpr std::array<layer_pair, layer_pair_count> layer_pairs() {
    // clang-format off
    return {{{b1,     b2,     522, -20,  20, 20},
             {b1,     b3,     522, -20,  20, 20},
             {b2,     b3,     522, -22,  22, 20},
             {b2,     b4,     522, -22,  22, 20},
             {b3,     b4,     626, -22,  22, 20},
             {b1,     plus1,  730,   0,  30,  9},
             {b2,     plus1,  626,  10,  30,  7},
             {b3,     plus1,  626,  15,  30,  6},
             {b1,     plus2,  522,   0,  30,  9},
             {plus1,  plus2,  522, -70,  70,  5},
             {plus1,  plus3,  522, -70,  70,  9},
             {plus2,  plus3,  522, -70,  70,  5},
             {b1,     minus1, 730, -30,   0,  9},
             {b2,     minus1, 626, -30, -10,  7},
             {b3,     minus1, 626, -30, -15,  6},
             {b1,     minus2, 522, -30,   0,  9},
             {minus1, minus2, 522, -70,  70,  5},
             {minus1, minus3, 522, -70,  70,  9},
             {minus2, minus3, 522, -70,  70,  5}}};
    // clang-format on
}

// The parts of a hit that the doublet search needs, small enough for a single load.
struct alignas(16) hit_key {
    float r;
    float z;
    std::int16_t phi;
    std::int16_t y_size;
    std::uint32_t index;  // of the hit
};

HOST_DEVICE inline hit_key key_of(const hit& source, std::uint32_t index) {
    return {source.r, source.position.z, source.phi, source.y_size, index};
}

// A particle that runs along the barrel at a shallow angle leaves a long cluster, so a cluster's
// length must match the doublet's direction. A cluster at the module's edge may be truncated, and
// is not tested.
HOST_DEVICE inline bool long_enough_for_a_disk(const layer_pair& pair, const hit_key& inner) {
    return inner.y_size <= 0 || inner.y_size >= (pair.inner == b1 ? 36 : pair.inner == b2 ? 28 : 0);
}

HOST_DEVICE inline bool cluster_sizes_agree(const layer_pair& pair, const hit_key& inner,
                                            const hit_key& outer) {
    if (!is_barrel(pair.inner) || inner.y_size <= 0) return true;
    if (is_barrel(pair.outer)) {
        return outer.y_size <= 0 ||
               abs(outer.y_size - inner.y_size) <= (pair.inner == b1 ? 28 : 20);
    }
    if (!long_enough_for_a_disk(pair, inner)) return false;
    constexpr float eighths_per_slope = 8 * 0.0285F / 0.015F;  // thickness over column pitch
    const float slope = fabsf((outer.z - inner.z) / (outer.r - inner.r));
    return fabsf(inner.y_size - truncf(eighths_per_slope * slope + 0.5F)) <= 20;
}

HOST_DEVICE inline bool in_z_range(const layer_pair& pair, const hit_key& inner) {
    return (inner.z >= pair.lowest_inner_z) & (inner.z <= pair.highest_inner_z);
}

// The line through both hits must meet the beam near the collisions. This also fails if the outer
// hit is nearer to the beam than the inner one.
HOST_DEVICE inline bool points_to_beam(const hit_key& inner, const hit_key& outer) {
    constexpr float largest_z0 = 12;
    return fabsf(inner.z * outer.r - inner.r * outer.z) <= largest_z0 * (outer.r - inner.r);
}

// Each of these tests fails often and at random, so it is quicker to make them all than to branch.
HOST_DEVICE inline bool positions_agree(const layer_pair& pair, const hit_key& inner,
                                        const hit_key& outer) {
    constexpr float smallest_radius = 0.5F * 87.78F;  // of a 0.5 GeV track's circle

    const float step = outer.r - inner.r;
    const bool near = step <= pair.largest_radial_step;
    const bool from_beam = points_to_beam(inner, outer);

    // The lower a particle's momentum, the further it turns between the layers.
    const int turn = abs(static_cast<std::int16_t>(outer.phi - inner.phi));
    const float turn_rad = turn * (std::numbers::pi_v<float> / 32768);
    const float reach = 4 * smallest_radius * smallest_radius - inner.r * outer.r;
    const bool fast = (turn <= pair.largest_turn) & (turn_rad * turn_rad * reach <= step * step);
    return near & from_beam & fast;
}

// Inlined, so that the pair's cuts become constants.
[[gnu::always_inline]] HOST_DEVICE inline bool is_doublet(const layer_pair& pair,
                                                          const hit_key& inner,
                                                          const hit_key& outer) {
    const bool in_range = in_z_range(pair, inner);
    const bool in_line = positions_agree(pair, inner, outer);
    return (in_range & in_line) && cluster_sizes_agree(pair, inner, outer);
}

HOST_DEVICE inline doublet make_doublet(const hit_key& inner, const hit_key& outer) {
    return {inner.index, outer.index, {inner.r, inner.z}};
}

// Sorting each layer's hits into bins of phi avoids most comparisons, and changes no result.
constexpr int phi_bin_count = 256;
constexpr int bins_per_event = layer_count * phi_bin_count;

// `phi` may be out of range by any number of full turns.
HOST_DEVICE constexpr int phi_bin(int phi) {
    return static_cast<std::uint16_t>(phi) / (65536 / phi_bin_count);
}

HOST_DEVICE inline int bin_of(const hit& source) {
    return layer_of(source.module) * phi_bin_count + phi_bin(source.phi);
}

// The keys of one layer that are near some phi, as indices into an array sorted by bin.
class phi_window {
public:
    // The layer's bin b starts at bin_starts[b].
    HOST_DEVICE phi_window(const std::uint32_t* bin_starts, int phi, int half_width)
        : layer_end_(bin_starts[phi_bin_count]), layer_size_(layer_end_ - bin_starts[0]) {
        const int first_bin = phi_bin(phi - half_width);
        const int last_bin = phi_bin(phi + half_width);
        first_ = bin_starts[first_bin];
        size_ = bin_starts[last_bin + 1] + (last_bin < first_bin ? layer_size_ : 0) - first_;
    }

    HOST_DEVICE std::uint32_t size() const { return size_; }

    // A window may wrap around, from the layer's last bin to its first.
    HOST_DEVICE std::uint32_t operator[](std::uint32_t n) const {
        return first_ + n < layer_end_ ? first_ + n : first_ + n - layer_size_;
    }

    // How many keys from the nth on lie next to each other.
    HOST_DEVICE std::uint32_t unbroken_from(std::uint32_t n) const {
        return std::min(size_ - n, layer_end_ - (*this)[n]);
    }

private:
    std::uint32_t layer_end_;
    std::uint32_t layer_size_;
    std::uint32_t first_;
    std::uint32_t size_;
};

// Calls visit(pair) for each pair that ends on `outer_layer`. The loop is a recursion of templates,
// so that each pair's cuts compile to constants.
template <int pair_index = 0, class function>
HOST_DEVICE void for_each_pair(int outer_layer, function&& visit) {
    if constexpr (pair_index < layer_pair_count) {
        constexpr layer_pair pair = layer_pairs()[pair_index];
        if (pair.outer == outer_layer) visit(pair);
        for_each_pair<pair_index + 1>(outer_layer, visit);
    }
}

// Calls search(pair, window) for each layer that may hold partners of a hit on `outer_layer`.
template <int pair_index = 0, class function>
HOST_DEVICE void for_each_window(int outer_layer, int phi, const std::uint32_t* event_bin_starts,
                                 function&& search) {
    for_each_pair<pair_index>(outer_layer, [&](layer_pair pair) {
        const std::uint32_t* bin_starts = event_bin_starts + pair.inner * phi_bin_count;
        search(pair, phi_window(bin_starts, phi, pair.largest_turn));
    });
}

}  // namespace pixeltrack
