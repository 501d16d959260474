// The address under which a chip sends its pixels.
#pragma once

#include <cstdint>

#include "pixeltrack/data/detector.hpp"

namespace pixeltrack {

struct readout_address {
    std::uint32_t fed = 0;
    std::uint32_t link = 0;  // from 1
    std::uint32_t chip = 0;  // on the link, from 1
};

// The inverse of cabling_slot_of(). Slot 0 has no address.
constexpr readout_address address_of_slot(int slot) {
    const auto index = static_cast<std::uint32_t>(slot - 1);
    return {.fed = first_fed + index / (links_per_fed * chips_per_link),
            .link = index / chips_per_link % links_per_fed + 1,
            .chip = index % chips_per_link + 1};
}

}  // namespace pixeltrack
