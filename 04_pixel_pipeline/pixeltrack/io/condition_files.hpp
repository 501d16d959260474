// The five files behind read_conditions() and write_conditions(). Each call takes the data set's
// folder.
#pragma once

#include <cstdint>
#include <filesystem>
#include <vector>

#include "pixeltrack/data/conditions.hpp"

namespace pixeltrack {

// fedIds.bin
std::vector<std::uint32_t> read_fed_list(const std::filesystem::path& folder);
void write_fed_list(const std::filesystem::path& folder, const std::vector<std::uint32_t>& feds);

// cablingMap.bin, which must agree with the geometry on each module's detector id
std::vector<cabling_slot> read_cabling(const std::filesystem::path& folder,
                                       const detector_geometry& geometry);
void write_cabling(const std::filesystem::path& folder, const std::vector<cabling_slot>& cabling);

// gain.bin
gain_table read_gains(const std::filesystem::path& folder);
void write_gains(const std::filesystem::path& folder, const gain_table& gains);

// cpefast.bin
detector_geometry read_geometry(const std::filesystem::path& folder);
void write_geometry(const std::filesystem::path& folder, const detector_geometry& geometry);

// beamspot.bin
beam_spot read_beam_spot(const std::filesystem::path& folder);
void write_beam_spot(const std::filesystem::path& folder, const beam_spot& beam);

}  // namespace pixeltrack
