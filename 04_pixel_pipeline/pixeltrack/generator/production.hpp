// Generates and reconstructs many events at once, on as many threads as oneTBB is allowed.
#pragma once

#include <cstdint>
#include <filesystem>
#include <functional>

#include "pixeltrack/data/products.hpp"
#include "pixeltrack/generator/generator.hpp"

namespace pixeltrack::generator {

// Hands the first `event_count` events to `consume`, one at a time and in order, each with what
// the serial reconstruction made of it. Only a few are in memory at once.
using event_consumer = std::function<void(const generated_event&, const event_products&)>;
void produce(const event_generator& source, const sample& series, std::uint32_t event_count,
             const event_consumer& consume);

// Writes the nine files and the truth, as output_folder allows. `on_progress` is told the number
// of events done.
void generate_data_set(const std::filesystem::path& folder, const sample& series,
                       std::uint32_t event_count,
                       const std::function<void(std::uint32_t)>& on_progress = {});

}  // namespace pixeltrack::generator
