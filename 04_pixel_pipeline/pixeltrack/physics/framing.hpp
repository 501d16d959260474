// Finds the data words of an event, between each board's headers and trailers. Host only.
#pragma once

#include <array>
#include <span>
#include <vector>

#include "pixeltrack/data/detector.hpp"
#include "pixeltrack/data/raw_event.hpp"

namespace pixeltrack {

// A header or trailer is two words. Bit 3 of the first says that there is another, which counts
// only if the marker in the top of the second is right.
inline std::span<const std::uint32_t> data_words(std::span<const std::uint32_t> payload) {
    constexpr std::uint32_t header_marker = 0x5;
    constexpr std::uint32_t trailer_marker = 0xA;
    constexpr std::uint32_t another_follows = 1U << 3;
    constexpr std::uint32_t checksum_failed = 1U << 2;
    const auto continues = [](std::span<const std::uint32_t> frame, std::uint32_t marker) {
        return frame[1] >> 28 == marker && (frame[0] & another_follows) != 0;
    };

    if (payload.size() < 2 || (payload.last(2)[0] & checksum_failed) != 0) return {};
    for (bool more = true; more && payload.size() >= 2; payload = payload.subspan(2)) {
        more = continues(payload.first(2), header_marker);
    }
    for (bool more = true; more && payload.size() >= 2;) {
        more = continues(payload.last(2), trailer_marker);
        payload = payload.first(payload.size() - 2);
    }
    return payload;
}

struct fed_words {
    std::uint32_t fed = 0;
    std::span<const std::uint32_t> words;  // points into the event
};

// The listed boards that have data words, in the list's order.
inline std::vector<fed_words> words_by_fed(std::span<const std::uint32_t> feds,
                                           const raw_event& event) {
    std::array<const fed_block*, fed_count> blocks{};
    for (const fed_block& block : event.blocks) {
        if (block.fed - first_fed < fed_count) blocks[block.fed - first_fed] = &block;
    }
    std::vector<fed_words> found;
    found.reserve(feds.size());
    for (const std::uint32_t fed : feds) {
        const fed_block* block = blocks[fed - first_fed];
        if (block == nullptr) continue;
        const auto words = data_words(block->payload);
        if (!words.empty()) found.push_back({fed, words});
    }
    return found;
}

}  // namespace pixeltrack
