#include "workbook/driver/driver.hpp"

#include "../particle.hpp"
#include "workbook/cuda/launch.hpp"

namespace {

__global__ void kick_or_drift(particle* particles, int count, float time_step, bool is_kick) {
    const int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i >= count) return;
    if (is_kick) particles[i].velocity -= particles[i].position * time_step;
    if (!is_kick) particles[i].position += particles[i].velocity * time_step;
}

void step_as_the_starter_does(particle* particles, int count, float time_step) {
    for (const bool is_kick : {true, false})
        kick_or_drift<<<blocks_for(count), block_size>>>(particles, count, time_step, is_kick);
    check(cudaGetLastError());
    check(cudaDeviceSynchronize());
}

}  // namespace

// The last repeats the first without the student's code, so that the test can compare their times.
const std::vector<driver::trial> driver::trials = {
    {65'531, 2}, {1, 3}, {16'383, 1}, {16'384, 1}, {16'385, 1}, {65'531, 2, "the starter's way"}};

void driver::run(trial chosen) {
    constexpr float time_step = 0.25f;
    std::vector<float> positions = random_floats(chosen.size);
    std::vector<float> velocities = random_floats(chosen.size);
    particle* particles = nullptr;
    check(cudaMallocManaged(&particles, chosen.size * sizeof(particle)));
    for (int i = 0; i < chosen.size; ++i) {
        particles[i].position = positions[i];
        particles[i].velocity = velocities[i];
    }
    const auto advance = chosen.about != nullptr ? step_as_the_starter_does : take_step;
    observe([&] {
        for (int step = 0; step < chosen.rounds; ++step) advance(particles, chosen.size, time_step);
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
    check(cudaFree(particles));
}
