// A small but complete data set for the readers' tests, and ways to damage a file.
#pragma once

#include <array>

#include "pixeltrack/generator/nominal_detector.hpp"
#include "pixeltrack/io/data_set.hpp"
#include "pixeltrack/io/event_builder.hpp"
#include "testing/testing.hpp"

namespace pixeltrack::sample_data {

inline constexpr std::array file_names{"raw.bin",         "fedIds.bin",  "cablingMap.bin",
                                       "gain.bin",        "cpefast.bin", "beamspot.bin",
                                       "digicluster.bin", "tracks.bin",  "vertices.bin"};

inline const conditions& detector() {
    static const conditions nominal = generator::nominal_conditions();
    return nominal;
}

// Two events. In the file, the first block (FED 1200) is at offset 4 and the second at 36.
inline std::vector<raw_event> events() {
    event_builder builder(detector());
    builder.add_pixel({.module = 0, .row = 3, .column = 5, .adc = 200});
    const raw_event first = builder.build(1);
    for (int module = 0; module < module_count; module += 7) {
        builder.add_pixel({module, module % rows_per_module, module % columns_per_module, 150});
    }
    return {first, builder.build(2)};
}

inline std::vector<expected_counts> counts() {
    return {{1, 2, 3, 4, 5}, {6, 7, 8, 9, 10}};
}

inline void write(const fs::path& folder) {
    write_conditions(folder, detector());
    write_events(folder, events());
    write_expected_counts(folder, counts());
}

template <typename T>
void patch(const fs::path& file, std::size_t offset, const T& value) {
    std::string bytes = os::read_file(file);
    bytes.replace(offset, sizeof value, reinterpret_cast<const char*>(&value), sizeof value);
    os::write_file(file, bytes);
}

// Offsets from docs/pixel-data.md, kept apart from the readers' own arithmetic.
constexpr std::size_t cabling_id_at(int slot) {
    return 691'200 + 4 * slot;
}
constexpr std::size_t cabling_chip_at(int slot) {
    return 921'600 + 4 * slot;
}
constexpr std::size_t cabling_module_at(int slot) {
    return 1'152'000 + 4 * slot;
}
constexpr std::size_t gain_range_at(int module) {
    return 8 + 12 * module;
}
constexpr std::size_t module_record_at(int module) {
    return 20 + 112 * module;
}

}  // namespace pixeltrack::sample_data
