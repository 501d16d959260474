// Follow tracks through a detector, in steps as long as their errors allow.

#include "acts/propagation/nystrom_step.hpp"
#include "field/field.hpp"
#include "flights.hpp"
#include "workbook/cuda/check.hpp"
#include "workbook/cuda/launch.hpp"

using namespace acts;

// Each track has its own.
struct adaptive_stepper {
    field::uniform field{field_tesla};
    double tolerance_mm = 1e-4;
    double proposal_mm = 100;  // the length to try next

    // Moves the track, and returns by how much. It may fall short of `limit`, but not go past it.
    // The limit is negative when the track has overshot a surface; then so is the step.
    //
    // try_step(track, h, field) changes nothing. Its result has the track after a step of length h
    // in `end`, and the error in `error_mm`. clamped(x, least, most) is there too.
    __device__ double step(free_track<double>& track, double limit) {
        // BEGIN your code
        double h = clamped(limit, -proposal_mm, proposal_mm);
        for (;;) {
            const trial_step<double> trial = try_step(track, h, field);
            // One estimate is not trusted to change the length more than fourfold.
            const double growth = clamped(sqrt(sqrt(tolerance_mm / trial.error_mm)), 0.25, 4.0);
            if (trial.error_mm > 4 * tolerance_mm) {
                h *= growth;
                continue;
            }
            // A step that a surface cut short says nothing against a longer one.
            if (h != limit || growth < 1) proposal_mm = growth * fabs(h);
            track = trial.end;
            return h;
        }
        // END your code
    }
};

__global__ void propagate_tracks(detector<double> geometry, flight_batch batch) {
    const int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i >= batch.count) return;
    const auto at_module = [](index_t, const journey<double>&) {};
    batch.journeys[i] = propagate(geometry, batch.tracks[i], adaptive_stepper{}, at_module);
}

void propagate_batches(const host_geometry& geometry, const flight_batch* batches,
                       int batch_count) {
    // BEGIN your code
    std::byte* copy = nullptr;
    check(cudaMalloc(&copy, geometry.size_bytes));
    check(cudaMemcpy(copy, geometry.bytes, geometry.size_bytes, cudaMemcpyHostToDevice));
    const detector<double> view = geometry.layout.view_of(copy);
    // With nothing to free between them, the batches need no wait either.
    for (int i = 0; i < batch_count; ++i) {
        propagate_tracks<<<blocks_for(batches[i].count), block_size>>>(view, batches[i]);
        check(cudaGetLastError());
    }
    check(cudaDeviceSynchronize());
    check(cudaFree(copy));
    // END your code
}
