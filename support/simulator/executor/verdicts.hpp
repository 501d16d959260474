// When a launch is run again, and when the verdicts on its races are given. judgement.hpp decides
// them.
#pragma once

#include <vector>

#include "simulator/executor/kernel.hpp"
#include "simulator/executor/races.hpp"

namespace sim {

// Call these when the running launch has ended, before its shadows are detached.
void judge_races(double launch_s);
void judge_absent_lane(double launch_s);

// What might have a launch run again.
struct launch_doubts {
    std::vector<race> races;
    std::optional<site_id> absent_lane;
};
launch_doubts running_doubts();

// For a launch that would only repeat one with these doubts. Counts it as judged, unless it has to
// run after all, for a second look or for a pardon.
bool judge_unrun(const kernel_launch& launch, const launch_doubts& doubts);

// For a launch that cannot go on. Diagnoses a race that is likely to be why, if there is one.
void blame_race();

// Gives the verdicts that have been waiting for a pardon.
void conclude_races();

}  // namespace sim
