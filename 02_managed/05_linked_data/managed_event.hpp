// The event of deep_copy, now allocated through a base class.
#pragma once

#include <cstddef>

// `new` and `delete` call these for every class that derives from this one.
struct managed {
    static void* operator new(std::size_t size_bytes);
    static void operator delete(void* memory);

    static void* operator new[](std::size_t size_bytes) { return operator new(size_bytes); }
    static void operator delete[](void* memory) { operator delete(memory); }
};

struct track : managed {
    int hit_count = 0;
    float* charges = nullptr;  // hit_count of them
    float total = 0;           // the kernel's result
};

struct event : managed {
    int track_count = 0;
    track* tracks = nullptr;
};

event* make_event(const int* hit_counts, int track_count);
void destroy_event(event* made);
