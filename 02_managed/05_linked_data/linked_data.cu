// Build a structure full of pointers that the host and the GPU can both follow.

#include "managed_event.hpp"
#include "workbook/cuda/check.hpp"

// BEGIN your code
// TODO: make everything that derives from `managed` live up to the name.
void* managed::operator new(std::size_t size_bytes) {
    return ::operator new(size_bytes);
}

void managed::operator delete(void* memory) {
    ::operator delete(memory);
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
        // TODO: make sure that a kernel can follow this pointer too.
        each.charges = new float[each.hit_count];
        // END your code
    }
    return made;
}

void destroy_event(event* made) {
    // BEGIN your code
    // TODO: release the charges in the way that matches how you allocated them.
    for (int i = 0; i < made->track_count; ++i) delete[] made->tracks[i].charges;
    // END your code
    delete[] made->tracks;
    delete made;
}
