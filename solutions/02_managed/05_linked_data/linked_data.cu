// Build a structure full of pointers that the host and the GPU can both follow.

#include "managed_event.hpp"
#include "workbook/cuda/check.hpp"

// BEGIN your code
void* managed::operator new(std::size_t size_bytes) {
    void* memory = nullptr;
    check(cudaMallocManaged(&memory, size_bytes));
    return memory;
}

void managed::operator delete(void* memory) {
    check(cudaFree(memory));
}
// END your code

// Track i gets room for hit_counts[i] charges, which may be none.
event* make_event(const int* hit_counts, int track_count) {
    event* made = new event;
    made->track_count = track_count;
    made->tracks = new track[track_count];
    for (int i = 0; i < track_count; ++i) {
        track& each = made->tracks[i];
        each.hit_count = hit_counts[i];
        if (each.hit_count == 0) continue;
        // BEGIN your code
        // A float has no base class, so `new float[n]` would give ordinary host memory.
        check(cudaMallocManaged(&each.charges, each.hit_count * sizeof(float)));
        // END your code
    }
    return made;
}

void destroy_event(event* made) {
    // BEGIN your code
    // The host can follow the pointers itself: nothing has to be downloaded first.
    for (int i = 0; i < made->track_count; ++i) check(cudaFree(made->tracks[i].charges));
    // END your code
    delete[] made->tracks;
    delete made;
}
