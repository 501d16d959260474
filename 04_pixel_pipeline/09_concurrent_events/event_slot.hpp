// A place for one event in flight: one of the application's lanes, with its own list of events.
#pragma once

#include <cuda_runtime.h>

#include "pixeltrack/scheduler/lane.hpp"

using pixeltrack::module_id;

// For each event, call these in the order given, from tasks. None of them waits for the GPU.
class event_slot {
public:
    virtual ~event_slot() = default;

    // Everything that the slot has queued is done when this stream is.
    virtual cudaStream_t stream() const = 0;

    // Packs the next event's data. Returns false if the slot has no more events.
    virtual bool start_next_event() = 0;

    // Queues a module's work. Call it once for each, after those whose results it needs. The beam
    // spot and the clusters need nothing, and may be queued by two threads at once.
    virtual void run(module_id module) = 0;

    // Once the modules' work is done: reads how much they found, and queues a copy of that much.
    virtual void fetch_results() = 0;

    // Once that copy is done: hands the results on.
    virtual void report() = 0;
};
