#include "containers/copy.hpp"

#include <stdexcept>
#include <string>

namespace containers {
namespace {

using std::to_string;

std::string name_of(std::optional<std::size_t> row, const std::string& whole) {
    return row ? "row " + to_string(*row) + " of " + whole : whole;
}

}  // namespace

void require_no_overflow(fill_level level, std::optional<std::size_t> row) {
    if (level.dropped == 0) return;
    throw std::overflow_error(name_of(row, "a resizable buffer") + " overflowed, and dropped " +
                              to_string(level.dropped) + " elements. Give it room for " +
                              to_string(level.size + level.dropped) + ", and fill it again.");
}

void require_room(std::size_t room, std::size_t needed, const char* unit,
                  std::optional<std::size_t> row) {
    if (needed <= room) return;
    throw std::length_error(name_of(row, "a copy's target") + " has room for " + to_string(room) +
                            " " + unit + ", and needs " + to_string(needed) +
                            ". Nothing was copied.");
}

}  // namespace containers
