// The collisions of one bunch crossing, and the charged particles that leave them.
#pragma once

#include "pixeltrack/generator/random.hpp"
#include "pixeltrack/generator/truth.hpp"

namespace pixeltrack::generator {

// One hard collision, and soft ones whose number averages `pileup`. The hits are left empty.
event_truth collide(const beam_spot& beam, double pileup, random_source& random);

}  // namespace pixeltrack::generator
