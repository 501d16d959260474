// The whole simulated computer. One lock guards it, and a kernel holds that lock while it runs.
#pragma once

#include <condition_variable>
#include <deque>
#include <mutex>
#include <optional>
#include <set>
#include <vector>

#include "simulator/machine/diagnosis.hpp"
#include "simulator/machine/heap.hpp"
#include "simulator/machine/pager.hpp"
#include "simulator/machine/recorder.hpp"
#include "simulator/machine/settings.hpp"
#include "simulator/machine/sites.hpp"
#include "simulator/machine/timeline.hpp"
#include "simulator/timing/allocation_time.hpp"

namespace sim {

// An access by a host thread, which work that another thread submits must come after.
struct host_use {
    work step;
    access made;
    std::uint64_t allocation_serial;
    bool shuts_out_kernels;  // it is to globally attached memory, with no concurrent access
};

struct machine {
    machine();

    std::mutex lock;
    const sim::settings settings;
    const call_costs costs;
    site_table sites;
    sim::timeline timeline;
    sim::recorder recorder;
    sim::pager pager;
    sim::heap heap;
    sim::allocation_time allocation_time;
    resource runtime_lock;  // the modelled one, for which host threads contend

    std::array<paging::processor_set, paging::max_devices> peers = {};  // whose memory each may use
    std::array<paging::processor_set, paging::max_devices> open_pools = {};  // and whose pools
    std::uint64_t kernel_heap_bytes = usual_heap_bytes;
    bool has_used_kernel_heap = false;
    std::uint64_t stack_limit_bytes = usual_stack_bytes;  // cudaLimitStackSize
    std::set<site_id> resets;

    // The latest time that a kernel's malloc or new gave null for want of room.
    struct refused_allocation {
        site_id site;
        std::uint64_t size_bytes;
        std::uint64_t used_bytes;
    };
    std::optional<refused_allocation> heap_refusal;

    // A sample of the latest, kept only while there are several host threads.
    std::deque<host_use> host_uses;

    // A kernel that fails spoils everything after it, though the host learns so only by waiting.
    cudaError_t kernel_error = cudaSuccess;
    bool is_kernel_error_known = false;
    std::vector<failed_call> failed_calls;
    std::vector<trace::diagnosis> notes;

    // The latest kernel to call printf. A GPU shows what it printed only once the host has waited.
    std::shared_ptr<const work> last_printer;

    // Host functions are the only work that can outlast the call that submitted it.
    std::vector<std::shared_ptr<const work>> running_host_functions;
    std::condition_variable_any host_function_ended;

    // For device memory. Peer access does not extend to a pool's.
    bool can_reach(int device, const allocation& memory) const {
        const auto& open = memory.made_by == allocator::cuda_malloc_async ? open_pools : peers;
        return device == memory.device || (open.at(device) & paging::only(memory.device)) != 0;
    }

    bool has_finished(const vector_clock& awaited) const;

    // Gives up the lock until has_finished(awaited).
    void let_finish(const vector_clock& awaited);

    // Completes the trace.
    void shut_down();
};

// Made on first use and never destroyed, so static destructors can still call CUDA.
machine& the_machine();

// The same, for state that one file keeps to itself. There is one for each type.
template <typename State>
State& the_only() {
    static State& only = *new State;
    return only;
}

// Holds the lock, and turns the watching of this thread's accesses off.
class machine_access {
public:
    machine_access() : unwatched_(mode::simulator), held_(the_machine().lock) {}

private:
    mode_scope unwatched_;
    std::lock_guard<std::mutex> held_;
};

}  // namespace sim
