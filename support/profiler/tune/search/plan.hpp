// A set of changes to the program.
#pragma once

#include <set>

#include "tune/search/targets.hpp"

namespace tune {

// In the order in which they are made at one place.
enum class action {
    read_mostly,
    keep_on_host,
    keep_on_gpu,
    map_for_gpu,
    prefetch_to_gpu,
    prefetch_to_host,
    // These two are done to the place's own statement, and have no target.
    separate,
    remove_hint,
};

struct change {
    std::uint32_t place;
    tune::action action;
    std::size_t target = 0;  // an index of the targets
    bool waits = false;      // for the prefetch, since nothing else would before the data is used

    bool has_target() const { return action < action::separate; }
    auto operator<=>(const change&) const = default;
};

using plan = std::set<change>;

inline plan operator+(plan first, const plan& second) {
    first.insert(second.begin(), second.end());
    return first;
}

inline plan operator-(plan first, const plan& second) {
    for (const change& each : second) first.erase(each);
    return first;
}

struct advice_call {
    trace::hint_kind kind;
    bool is_for_host;
};

// Empty for what is not advice.
inline std::vector<advice_call> calls_for(action advice, bool is_coherent) {
    using enum trace::hint_kind;
    if (advice == action::read_mostly) return {{set_read_mostly, false}};
    if (advice == action::keep_on_host)
        return {{set_preferred_location, true}, {set_accessed_by, false}};
    if (advice == action::keep_on_gpu && is_coherent)
        return {{set_preferred_location, false}, {set_accessed_by, true}};
    if (advice == action::keep_on_gpu) return {{set_preferred_location, false}};
    if (advice == action::map_for_gpu) return {{set_accessed_by, false}};
    return {};
}

}  // namespace tune
