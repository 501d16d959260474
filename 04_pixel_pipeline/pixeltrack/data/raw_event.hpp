// An event as the detector sends it, and the counts that a data set expects from it.
#pragma once

#include <cstdint>
#include <vector>

namespace pixeltrack {

// What one readout board sent: headers, data words and trailers. Headers and trailers are two
// words each, the low half first, and the whole is an even number of words, possibly none.
struct fed_block {
    std::uint32_t fed = 0;
    std::vector<std::uint32_t> payload;

    bool operator==(const fed_block&) const = default;
};

struct raw_event {
    std::vector<fed_block> blocks;  // in any order; no FED appears twice

    bool operator==(const raw_event&) const = default;
};

struct expected_counts {
    std::uint32_t modules = 0;   // with at least one usable pixel
    std::uint32_t digis = 0;     // every data word, even one that holds no pixel
    std::uint32_t clusters = 0;  // that pass the charge cut
    std::uint32_t tracks = 0;    // candidates of any quality
    std::uint32_t vertices = 0;

    bool operator==(const expected_counts&) const = default;
};

}  // namespace pixeltrack
