#include "pixeltrack/modules/batch_plan.hpp"

#include <algorithm>
#include <array>

#include "pixeltrack/data/limits.hpp"

namespace pixeltrack {
namespace {

struct list_rule {
    std::uint32_t list_sizes::*size;
    double per_word;  // a fifth or more above what a pile-up of 50 gives
    limit bound;
};

// In the order of the steps. No event has more errors than words, or more vertices than tracks.
constexpr std::array rules = {
    list_rule{&list_sizes::errors, 0.001, limits::words},
    list_rule{&list_sizes::hits, 0.31, limits::hits},
    list_rule{&list_sizes::doublets, 3.0, limits::doublets},
    list_rule{&list_sizes::links, 0.25, limits::links},
    list_rule{&list_sizes::tracks, 0.125, limits::tracks},
    list_rule{&list_sizes::vertices, 0.001, limits::tracks},
};

}  // namespace

list_sizes room_planner::plan(std::uint32_t word_count, std::uint32_t event_count) const {
    list_sizes room;
    for (const list_rule& rule : rules) {
        const auto guess =
            static_cast<std::uint32_t>(rule.per_word * word_count) + 16 * event_count;
        room.*rule.size = std::min(std::max(guess, at_least_.*rule.size), rule.bound.most);
    }
    return room;
}

bool room_planner::check(const list_sizes& room, const list_sizes& needed) {
    for (const list_rule& rule : rules) {
        const std::uint32_t size = needed.*rule.size;
        if (size <= room.*rule.size) continue;
        // The later steps had nothing to work on, so their counts mean nothing yet.
        enforce(rule.bound, size);
        at_least_.*rule.size = size + size / 4;
        return false;
    }
    return true;
}

}  // namespace pixeltrack
