// From hits to doublets.

#include "pixeltrack/physics/doublets.hpp"

#include <algorithm>
#include <numeric>

#include "pixeltrack/cpu/groups.hpp"
#include "pixeltrack/cpu/reconstruct.hpp"
#include "pixeltrack/cpu/sieve.hpp"
#include "pixeltrack/cpu/vectorised.hpp"
#include "pixeltrack/data/limits.hpp"

namespace pixeltrack::cpu {
namespace {

// The hits that may start a doublet of one pair of layers, sorted into bins of phi.
class inner_hits {
public:
    inner_hits(const layer_pair& pair, std::span<const hit_key> keys, const groups& bins)
        : pair_(pair) {
        const std::uint32_t* starts = &bins.starts[pair.inner * phi_bin_count];
        keys_.resize(starts[phi_bin_count] - starts[0]);
        std::size_t count = 0;
        for (std::uint32_t i = starts[0]; i < starts[phi_bin_count]; ++i) {
            // Every key is written, but only one that suits is kept. That needs no branch.
            const hit_key& key = keys[bins.members[i]];
            keys_[count] = key;
            const bool suits = in_z_range(pair, key) &
                               (is_barrel(pair.outer) || long_enough_for_a_disk(pair, key));
            count += suits;
            bin_starts_[phi_bin(key.phi) + 1] += suits;
        }
        std::partial_sum(bin_starts_.begin(), bin_starts_.end(), bin_starts_.begin());

        // The first bins are repeated at the end, so that even a window that wraps around in phi is
        // contiguous.
        const std::size_t repeated_count = bin_starts_[phi_bin(2 * pair.largest_turn) + 1];
        keys_.resize(count + repeated_count + sieve_width);
        std::copy_n(keys_.begin(), repeated_count, keys_.begin() + count);
        r_.resize(keys_.size());
        z_.resize(keys_.size());
        phi_.resize(keys_.size());
        for (std::size_t i = 0; i < keys_.size(); ++i) {
            r_[i] = keys_[i].r;
            z_[i] = keys_[i].z;
            phi_[i] = keys_[i].phi;
        }
    }

    // Together with the choice of hits above, this is is_doublet(). Writes the doublets from
    // `next` onwards, and returns their end.
    VECTORISED doublet* pair_with(const hit_key outer, doublet* next) const noexcept {
        const layer_pair pair = pair_;
        const phi_window window(bin_starts_.data(), outer.phi, pair.largest_turn);
        sieve(
            window[0], window[0] + window.size(),
            [&](std::size_t i) {
                return positions_agree(pair, {r_[i], z_[i], phi_[i], 0, 0}, outer);
            },
            [&](std::size_t i) {
                const hit_key inner = keys_[i];
                *next = make_doublet(inner, outer);
                next += cluster_sizes_agree(pair, inner, outer);
            });
        return next;
    }

private:
    layer_pair pair_;
    std::array<std::uint32_t, phi_bin_count + 1> bin_starts_{};
    std::vector<hit_key> keys_;
    // The members that sieve() tests, as a structure of arrays, so that the loads can be
    // vectorised.
    std::vector<float> r_;
    std::vector<float> z_;
    std::vector<std::int16_t> phi_;
};

}  // namespace

doublet_list find_doublets(std::span<const hit> hits) {
    std::vector<hit_key> keys(hits.size());
    for (std::uint32_t i = 0; i < hits.size(); ++i) keys[i] = key_of(hits[i], i);
    const groups bins(bins_per_event, [&](auto add) {
        for (std::uint32_t i = 0; i < hits.size(); ++i) add(bin_of(hits[i]), i);
    });
    std::array<std::vector<inner_hits>, layer_count> by_outer_layer;
    for (const layer_pair& pair : layer_pairs()) {
        by_outer_layer[pair.outer].emplace_back(pair, keys, bins);
    }

    doublet_list found{{}, {0}};
    found.doublets.reserve(12 * hits.size());  // enough for most events at a pile-up of 50
    std::vector<doublet> of_one_hit(hits.size());
    for (const hit_key& outer : keys) {
        doublet* end = of_one_hit.data();
        for (const inner_hits& partners : by_outer_layer[layer_of(hits[outer.index].module)]) {
            end = partners.pair_with(outer, end);
        }
        found.doublets.insert(found.doublets.end(), of_one_hit.data(), end);
        enforce(limits::doublets, found.doublets.size());
        found.starts.push_back(found.doublets.size());
    }
    return found;
}

}  // namespace pixeltrack::cpu
