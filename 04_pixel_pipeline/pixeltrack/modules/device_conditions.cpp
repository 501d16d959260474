#include "pixeltrack/modules/device_conditions.hpp"

#include <algorithm>

#include "memory/stream.hpp"

namespace pixeltrack {
namespace {

template <class T>
memory::buffer<T> filled_with(const std::vector<T>& values, memory::variant variant,
                              const char* name) {
    memory::buffer<T> made(variant, memory::usage::constant, values.size(), name);
    std::copy(values.begin(), values.end(), made.host().data());
    return made;
}

}  // namespace

device_conditions::device_conditions(const conditions& setup, memory::variant variant)
    : setup_(setup),
      cabling_(filled_with(setup.cabling, variant, "cabling")),
      gain_ranges_(filled_with(setup.gains.ranges, variant, "gain ranges")),
      gain_cells_(filled_with(setup.gains.cells, variant, "gain cells")),
      modules_(filled_with(setup.geometry.modules, variant, "module geometry")),
      views_{cabling_.device(),
             {setup.gains.encoding, gain_ranges_.device(), gain_cells_.device()},
             {setup.geometry.sensor, modules_.device()}} {
    const memory::stream stream;
    cabling_.to_device(stream.get());
    gain_ranges_.to_device(stream.get());
    gain_cells_.to_device(stream.get());
    modules_.to_device(stream.get());
    stream.wait();
}

}  // namespace pixeltrack
