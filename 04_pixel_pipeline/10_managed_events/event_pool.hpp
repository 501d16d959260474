// What the checker gives to managed_events.cu.
#pragma once

#include "event_chain.hpp"

struct hint_choice {
    bool read_mostly;
    bool prefetch;
};

// Managed memory from the application's pool, which the host and `stream` may use at once. A block
// is lent again only under the same name, and messages call it by that name. No size is 0 here.
void* pool_allocate(const char* name, std::size_t size_bytes, cudaStream_t stream);

// Whoever gave a block advice must have taken it back. Leave the last argument to the compiler.
void pool_free(void* block, int line = __builtin_LINE());

// Queues all eight steps for the current event. They read `words`, write a digi for each word, and
// write up to max_hits hits. Tracks and vertices stay explicit, as they did in the study.
void queue_reconstruction(const std::uint32_t* words, pixeltrack::digi* digis,
                          pixeltrack::hit* hits, cudaStream_t stream);
