#include "workbook/driver/driver.hpp"

#include "../particle.hpp"

const std::vector<driver::trial> driver::trials = {
    {65'531, 2}, {1, 3}, {16'383, 1}, {16'384, 1}, {16'385, 1}};

void driver::run(trial chosen) {
    constexpr float time_step = 0.25f;
    std::vector<float> positions = random_floats(chosen.size);
    std::vector<float> velocities = random_floats(chosen.size);
    const array<particle> particles("particles", managed, chosen.size);
    for (int i = 0; i < chosen.size; ++i) {
        particles[i].position = positions[i];
        particles[i].velocity = velocities[i];
    }
    observe([&] {
        for (int step = 0; step < chosen.rounds; ++step)
            take_step(particles, chosen.size, time_step);
    });

    std::vector<float> found_positions(chosen.size);
    std::vector<float> found_velocities(chosen.size);
    for (int i = 0; i < chosen.size; ++i) {
        for (int step = 0; step < chosen.rounds; ++step) {
            velocities[i] -= positions[i] * time_step;
            positions[i] += velocities[i] * time_step;
        }
        found_positions[i] = particles[i].position;
        found_velocities[i] = particles[i].velocity;
    }
    expect_equal("velocity", found_velocities.data(), velocities);
    expect_equal("position", found_positions.data(), positions);
}
