// Schedules the modules of several events at once, on however few threads oneTBB has.

#include <oneapi/tbb/task_arena.h>
#include <oneapi/tbb/task_group.h>

#include <span>
#include <utility>

#include "event_slot.hpp"
#include "workbook/cuda/check.hpp"

// run_events  takes every slot through all its events, and returns when the last is reported.
//             Tasks may go to `arena`, in which it is itself running.

// BEGIN your code
static void queue_modules(event_slot& slot) {
    slot.run(module_id::beam_spot);
    slot.run(module_id::clusters);
    slot.run(module_id::hits);
    slot.run(module_id::tracks);
    slot.run(module_id::vertices);
}

// A task that is waiting for the GPU. It holds no thread.
struct parked_task {
    tbb::task_arena& arena;
    tbb::task_handle task;
};

// This runs on a thread of CUDA's, which may make no CUDA call, so it only hands the task on.
static void wake(void* data) {
    auto* parked = static_cast<parked_task*>(data);
    parked->arena.enqueue(std::move(parked->task));
    delete parked;
}

struct scheduler {
    tbb::task_arena& arena;
    tbb::task_group tasks = {};

    // Returns at once. `next` becomes a task when the slot's stream gets this far.
    template <class function>
    void after_gpu(event_slot& slot, function next) {
        // A deferred task already belongs to the group, so tasks.wait() cannot return without it.
        auto* parked = new parked_task{arena, tasks.defer(next)};
        check(cudaLaunchHostFunc(slot.stream(), wake, parked));
    }

    // The loop, cut at each wait.
    void start(event_slot& slot) {
        if (!slot.start_next_event()) return;
        queue_modules(slot);
        after_gpu(slot, [this, &slot] { fetch(slot); });
    }

    void fetch(event_slot& slot) {
        slot.fetch_results();
        after_gpu(slot, [this, &slot] { finish(slot); });
    }

    void finish(event_slot& slot) {
        slot.report();
        start(slot);
    }
};

void run_events(std::span<event_slot* const> slots, tbb::task_arena& arena) {
    scheduler job{arena};
    for (event_slot* slot : slots) job.tasks.run([&job, slot] { job.start(*slot); });
    job.tasks.wait();
}
// END your code
