// Damages the files at random. A reader must either throw a data_error, or return something that
// the reconstruction can trust. `make test-full` runs many more rounds, under the sanitizers.
#include <array>
#include <cmath>
#include <random>
#include <set>

#include "pixeltrack/io/condition_files.hpp"
#include "pixeltrack/io/tests/sample_data.hpp"

using namespace pixeltrack;

namespace {

// Most bytes of the large files are table entries, so some damage is aimed at the few that steer
// the reader: the 64 bytes from `busy_offset`.
void mutate(std::string& bytes, std::size_t busy_offset, std::mt19937& random) {
    constexpr std::array<std::uint32_t, 12> awkward{
        0, 1, 8, 16, 415, 1200, 1856, 9999, 0x7F800000, 0x7FC00000, 0x80000000, 0xFFFFFFFF};
    if (bytes.empty()) return;
    const bool aimed = random() % 3 == 0;
    const std::size_t at = (aimed ? busy_offset + random() % 64 : random()) % bytes.size();
    const std::uint32_t choice = random();
    switch (random() % 12) {
        case 0:
            bytes.resize(at);
            break;
        case 1:
            bytes.erase(at, 1 + choice % 16);
            break;
        case 2:
            bytes.insert(at, bytes.substr(choice % bytes.size(), 8));
            break;
        case 3:
            std::swap(bytes[at], bytes[(at + 4) % bytes.size()]);
            break;
        case 4:
        case 5:
            bytes[at] = static_cast<char>(bytes[at] ^ 1 << choice % 8);
            break;
        default:
            const std::uint32_t word = aimed || choice % 4 != 0 ? awkward[random() % 12] : choice;
            bytes.replace(at / 4 * 4, 4, reinterpret_cast<const char*>(&word), 4);
    }
}

bool sound_events(const fs::path& folder) {
    std::size_t size_bytes = 0;
    for (const raw_event& event : read_events(folder)) {
        size_bytes += 4;
        std::set<std::uint32_t> feds;
        for (const fed_block& block : event.blocks) {
            if (!feds.insert(block.fed).second || block.payload.size() % 2 != 0) return false;
            size_bytes += 8 + 4 * block.payload.size();
        }
    }
    return size_bytes == fs::file_size(folder / "raw.bin");
}

bool sound_feds(const fs::path& folder) {
    std::set<std::uint32_t> seen;
    for (const std::uint32_t fed : read_fed_list(folder)) {
        if (fed < 1200 || fed > 1349 || !seen.insert(fed).second) return false;
    }
    return true;
}

bool sound_cabling(const fs::path& folder) {
    const auto cabling = read_cabling(folder, sample_data::detector().geometry);
    for (const cabling_slot& slot : cabling) {
        const bool in_range = slot.module < module_count && slot.chip < chips_per_module;
        if (slot.module == no_module ? !(slot.faulty && slot.skipped) : !in_range) return false;
    }
    return cabling.size() == cabling_slot_count;
}

bool sound_gains(const fs::path& folder) {
    const auto [encoding, ranges, cells] = read_gains(folder);
    for (const gain_range& range : ranges) {
        const std::uint64_t last_cell =
            range.first_cell + 415ULL * range.cells_per_column + 159 / encoding.rows_per_cell;
        if (last_cell >= cells.size()) return false;
    }
    return ranges.size() == module_count &&
           std::isfinite(encoding.lowest_gain + 255 * encoding.gain_step +
                         encoding.lowest_pedestal + 255 * encoding.pedestal_step);
}

bool sound_geometry(const fs::path& folder) {
    const detector_geometry geometry = read_geometry(folder);
    float sum = 1 / geometry.sensor.row_pitch + 1 / geometry.sensor.column_pitch;
    for (const module_geometry& module : geometry.modules) {
        for (const vector3& a :
             {module.origin_in_local, module.centre, module.x_axis, module.y_axis, module.z_axis}) {
            sum += a.x + a.y + a.z;
        }
        for (const axis_response& axis : {module.x, module.y}) {
            sum += axis.lorentz_shift + axis.lorentz_width + 1 / axis.long_cluster_error +
                   1 / axis.one_pixel_error + 1 / axis.one_wide_pixel_error;
        }
        sum += 1 / module.origin_in_local.z;
    }
    return geometry.modules.size() == module_count && std::isfinite(sum);
}

bool sound_beam(const fs::path& folder) {
    const vector3 position = read_beam_spot(folder).position;
    return std::isfinite(position.x + position.y + position.z);
}

bool sound_counts(const fs::path& folder) {
    return read_expected_counts(folder, 2).size() == 2;
}

void fuzz(int round_count, std::uint32_t seed) {
    struct target {
        const char* name;
        std::size_t busy_offset;
        bool (*read_is_sound)(const fs::path&);
    };
    const os::scratch_folder folder;
    sample_data::write(folder.path());
    std::mt19937 random(seed);
    for (const target& file : {target{"raw.bin", 0, sound_events},
                               {"fedIds.bin", 0, sound_feds},
                               {"cablingMap.bin", 1'440'100, sound_cabling},
                               {"gain.bin", 23'996, sound_gains},
                               {"cpefast.bin", 0, sound_geometry},
                               {"beamspot.bin", 0, sound_beam},
                               {"digicluster.bin", 0, sound_counts}}) {
        const std::string sound = os::read_file(folder / file.name);
        int refused_count = 0;
        for (int round = 0; round < round_count; ++round) {
            std::string bytes = sound;
            for (int left = 1 + round % 3; left > 0; --left)
                mutate(bytes, file.busy_offset, random);
            fs::remove(folder / file.name);  // replacing a file would wait for the disk
            os::write_file(folder / file.name, bytes);
            CAPTURE(file.name, round);
            bool trustworthy = true;
            try {
                trustworthy = file.read_is_sound(folder.path());
            } catch (const data_error&) {
                ++refused_count;
            }
            REQUIRE(trustworthy);
        }
        // Otherwise the damage was too gentle, or too brutal, to test both outcomes.
        CAPTURE(file.name);
        CHECK(refused_count > 0);
        CHECK(refused_count < round_count);
    }
}

}  // namespace

TEST_CASE("randomly damaged files are refused or read soundly") {
    fuzz(200, 1);
}

TEST_CASE("thousands of damaged files are refused or read soundly", "[full]") {
    fuzz(3000, 2);
}
