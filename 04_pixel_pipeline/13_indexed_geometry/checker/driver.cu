#include <cstring>

#include "acts/propagation/propagator.hpp"
#include "original.hpp"
#include "workbook/cuda/launch.hpp"
#include "workbook/driver/driver.hpp"

using detector = acts::detector<double>;
using track = acts::free_track<double>;

acts::detector_arrays<double> flatten(const std::vector<const linked_volume*>& volumes);
detector share(const acts::packed_detector<double>& packed, std::byte* block);

const std::vector<driver::trial> driver::trials = {{59, 3}, {1, 1}, {0, 1}};

namespace {

constexpr int track_count = 37;

__host__ __device__ float modules_crossed(const detector& geometry, const track& start) {
    const auto ignore = [](acts::index_t, const acts::journey<double>&) {};
    return propagate(geometry, start, acts::straight_stepper{}, ignore).modules;
}

__global__ void navigate(detector geometry, const track* tracks, float* crossed) {
    const int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i < track_count) crossed[i] = modules_crossed(geometry, tracks[i]);
}

void navigate_on_gpu(const detector& geometry, const track* tracks, float* crossed) {
    navigate<<<blocks_for(track_count), block_size>>>(geometry, tracks, crossed);
    check(cudaGetLastError());
    check(cudaDeviceSynchronize());
}

std::vector<track> random_tracks() {
    std::vector<track> all(track_count);
    for (track& each : all) {
        const std::vector<int> dice = driver::random_ints(2, 1000);
        const double phi = 2 * acts::pi * dice[0] / 1000;
        each.direction = normalised(acts::vector3<double>{cos(phi), sin(phi), dice[1] / 500. - 1});
    }
    return all;
}

}  // namespace

void driver::run(trial chosen) {
    const original linked(chosen.size);
    const std::vector<track> starts = random_tracks();
    std::vector<float> expected(track_count);
    for (int i = 0; i < track_count; ++i) expected[i] = linked.modules_crossed(starts[i]);

    const acts::detector_arrays<double> arrays = flatten(linked.volumes());
    const std::string difference = linked.difference_from(arrays);
    expect(difference.empty(), difference.c_str());
    acts::packed_detector<double> packed = arrays.pack();

    const array<std::byte> block("block", managed, packed.bytes.size());
    const array tracks("tracks", on_device, starts);
    const array<float> crossed("crossed", on_device, track_count);

    detector shared = {};
    std::vector<float> crossed_on_host(track_count);
    const auto take_turns = [&] {
        navigate_on_gpu(shared, tracks, crossed);
        for (int i = 0; i < track_count; ++i)
            crossed_on_host[i] = modules_crossed(shared, starts[i]);
    };
    observe([&] {
        shared = share(packed, block);
        expect(shared.volumes == packed.layout.view_of(block).volumes,
               "the detector that share returns is not in `block`\n"
               "The arrays survive a copy, but a view is made of pointers. Make one for the copy.");
        check(cudaDeviceSynchronize());
        expect(std::memcmp(block, packed.bytes.data(), packed.bytes.size()) == 0,
               "`block` does not hold the packed arrays\nCopy all of packed.bytes into it.");
        packed = {};
        take_turns();
    });
    observe([&] {
        for (int round = 1; round < chosen.rounds; ++round) take_turns();
    });
    expect_equal("crossed", crossed.download().data(), expected);
    expect_equal("crossed_on_host", crossed_on_host.data(), expected);
}
