// Decides which of a launch's races are mistakes.
//
// Much right code races: a search that marks what it has visited, a flag that ends a search, labels
// that spread until nothing changes. So a race is diagnosed only on proof, which is that the launch
// computes something else when it is run again in another order.
#pragma once

namespace sim {

// Call it when the running launch has ended, before its shadows are detached.
void judge_races(double launch_s);

// A kernel that changes the array it tests may be meant to run until it changes nothing more, and
// then the order does not matter. So its verdict waits for that, and this gives it if that never
// came. It runs at exit by itself.
void conclude_races();

}  // namespace sim
