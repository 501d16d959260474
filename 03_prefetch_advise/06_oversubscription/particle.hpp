// A particle that moves along a line.
#pragma once

struct particle {
    float position;
    float velocity;
    float history[62];  // unused by a time step, but a page moves whole
};

void take_step(particle* particles, int count, float time_step);
