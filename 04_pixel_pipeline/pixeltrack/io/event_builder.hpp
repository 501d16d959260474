// The unpacker's inverse: turns fired pixels into the words that the readout boards would send.
#pragma once

#include <array>
#include <cstdint>
#include <map>
#include <vector>

#include "pixeltrack/data/conditions.hpp"
#include "pixeltrack/data/raw_event.hpp"

namespace pixeltrack {

struct fired_pixel {
    int module = 0;
    int row = 0;
    int column = 0;
    int adc = 0;  // 0 to 255

    bool operator==(const fired_pixel&) const = default;
};

// Each FED's words keep the order in which they were added, and nothing is merged: a pixel may be
// repeated, and modules may be interleaved. CMS's own program needs each module's words together.
class event_builder {
public:
    // Every FED that `detector` lists gets a block, even with no data words.
    explicit event_builder(const conditions& detector);

    // Throws std::invalid_argument if no such pixel exists, or its chip has no cable.
    void add_pixel(const fired_pixel& pixel);

    // Any word at all, such as an error word, and on any FED, listed or not.
    void add_word(std::uint32_t fed, std::uint32_t word);

    // The FED that reads this pixel, and the word that add_pixel() would give it.
    struct encoded_pixel {
        std::uint32_t fed = 0;
        std::uint32_t word = 0;
    };
    encoded_pixel encode(const fired_pixel& pixel) const;

    // Blocks by rising FED number, each with a header, a trailer and, if need be, a zero word.
    // `event_counter` is the event's position in its file, from 1; only the headers hold it.
    raw_event build(std::uint32_t event_counter = 1) const;

private:
    struct module_cables {
        bool turned = false;  // mounted with chip 0 at row 0, not at the last row
        std::array<std::uint16_t, chips_per_module> slots{};  // by chip; 0 for none
    };

    std::vector<module_cables> modules_;
    std::map<std::uint32_t, std::vector<std::uint32_t>> words_by_fed_;
};

}  // namespace pixeltrack
