// A picture of one event: across the beam, from the side, and close to the beam line.
#pragma once

#include <string>
#include <string_view>

#include "pixeltrack/data/products.hpp"

namespace pixeltrack {

// One SVG document that needs no other file, with the hits, the good tracks and the vertices.
// The products may come from unfinished code: whatever has no finite position is left out.
std::string event_display(const event_products& products, std::string_view title);

}  // namespace pixeltrack
