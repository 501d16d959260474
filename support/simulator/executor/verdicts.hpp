// When a launch is run again, and when the verdicts on its races are given. judgement.hpp decides
// them.
#pragma once

namespace sim {

// Call these when the running launch has ended, before its shadows are detached.
void judge_races(double launch_s);
void judge_absent_lane(double launch_s);

// For a launch that cannot go on. Diagnoses a race that is likely to be why, if there is one.
void blame_race();

// Gives the verdicts that have been waiting for a pardon.
void conclude_races();

}  // namespace sim
