// The first half of the ntuplets step: which doublets continue which.
#pragma once

#include "pixeltrack/cpu/reconstruct.hpp"

namespace pixeltrack::cpu {

// Two doublets, by index. The inner one ends on the hit where the outer one starts.
struct doublet_pair {
    std::uint32_t inner;
    std::uint32_t outer;
};

// The pairs whose three hits lie on one helix from the beam, in order of `outer`.
std::vector<doublet_pair> find_links(std::span<const hit> hits, const doublet_list& pairs);

}  // namespace pixeltrack::cpu
