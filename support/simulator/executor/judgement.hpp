// Whether one race is a mistake, given what a second run of its launch has shown.
//
// Much right code races: a search that marks what it has visited, a flag that ends a search, labels
// that spread until nothing changes. So a diagnosis needs proof, and a race that only looks wrong
// gets a note. docs/simulator-races.md has these rules as a table.
#pragma once

#include <optional>
#include <span>

#include "simulator/executor/replay.hpp"

namespace sim {

// A kernel that changes the array it tests may be meant to run until it is done, and then the order
// does not matter. This says what in a later launch would show that.
enum class pardon : std::uint8_t {
    none,
    if_flag_stays_down,  // it leaves alone a flag that it has raised before
    if_done,             // that, or it changes nothing in the array
};

struct verdict {
    const race* about;
    mistake found;
    bool is_note = false;
    sim::pardon pardon = pardon::none;
};

// For races that need no second run. Gives nothing for the others.
std::optional<verdict> judge_at_sight(const race& found);

// `again` is of these same races. Diagnoses come before notes.
std::vector<verdict> judge(std::span<const race> races, const replay_result& again);

// True for what is right whatever the data, and so need not be tried again.
bool is_always_right(const race& found, const replay_result& again);

}  // namespace sim
