// What a run did, as a sequence of records. The simulator and CUPTI fill the same format, which
// docs/trace.md describes. Ids count from 1, and 0 means "none".
#pragma once

#include <array>
#include <cstdint>
#include <string>
#include <variant>
#include <vector>

namespace trace {

// Raised whenever a record changes its meaning. Adding a field does not raise it. Version 1
// had no `driver_event` and no `unobserved`, and overcounted a real GPU's faults.
inline constexpr int format_version = 2;

// A processor is a device's ordinal, or this.
inline constexpr int cpu = -1;

enum class origin { simulated, measured };
enum class memory_kind { pageable, pinned, device, managed };

// --- The run ---

// The kinds of record that a GPU can fail to deliver, each by itself.
enum class counter {
    kernels,
    copies,
    h2d_migrations,
    d2h_migrations,
    cpu_faults,
    gpu_faults,
    d2d_migrations,
    thrashing,
    throttling,
    remote_maps,
};

// A counter whose lack of records does not mean zero.
struct gap {
    trace::counter counter = counter::kernels;
    std::string reason = {};
};

// Always the first record.
struct header {
    int version = format_version;
    origin source = origin::simulated;
    std::string platform = {};
    // False if no paging at all could be observed, so that its absence does not mean zero.
    bool has_paging = true;
    std::string note = {};             // why it could not
    std::vector<gap> unobserved = {};  // any other counters that could not
    std::string card = {};             // whose times are modelled
};

struct frame {
    std::string file = {};
    int line = 0;
    std::string function = {};
};

// A place in the program, then its callers. Sites come after the records that refer to them.
struct site {
    std::uint32_t id = 0;
    std::vector<frame> frames = {};
};

// A mistake that ended the run.
struct diagnosis {
    std::string cause = {};  // a fixed word, such as "out_of_bounds"
    std::string message = {};
    std::uint32_t site = 0;
};

// Always the last record, so a trace without one was cut short.
struct footer {
    std::uint64_t elapsed_ns = 0;       // modelled or measured, as the header says
    std::vector<diagnosis> notes = {};  // mistakes that a GPU habitually forgives
};

// --- CUDA calls ---

// What the record of every CUDA call starts with.
struct call {
    std::uint64_t id = 0;  // in order of submission
    std::uint32_t site = 0;
    std::uint32_t thread = 0;  // the host thread, numbered by first call
    std::uint32_t stream = 0;
    std::uint64_t start_ns = 0;
    std::uint64_t end_ns = 0;
};

// Part of an allocation. Allocation 0 is ordinary host memory.
struct span {
    std::uint32_t allocation = 0;
    std::uint64_t offset_bytes = 0;
    std::uint64_t size_bytes = 0;
};

struct allocation {
    trace::call call = {};
    std::uint32_t id = 0;
    std::string name = {};  // as the source spells it, beyond any helper; empty if none is sure
    memory_kind kind = memory_kind::pageable;
    std::uint64_t size_bytes = 0;
    int device = 0;
    bool is_variable = false;  // __managed__, __device__ or __constant__, and so never released
    // The frame of the call's site that has the name, or else that is best to know it by.
    std::uint32_t name_frame = 0;
    std::string inner_name = {};  // what the CUDA call itself has, if that is not `name`
};

struct release {
    trace::call call = {};
    std::uint32_t allocation = 0;
};

// Written before a stream's first use, for default streams too.
struct stream {
    std::uint32_t id = 0;
    int device = 0;
    bool is_default = false;
    bool is_non_blocking = false;
};

enum class handle_kind { stream, event };

// The program created a stream or an event, or destroyed it. Each kind has its own ids.
struct handle {
    trace::call call = {};
    handle_kind kind = handle_kind::stream;
    std::uint32_t id = 0;
    bool is_destroyed = false;
};

inline constexpr std::uint32_t max_counted_writers = 32;

// See effort::lone_accesses.
inline constexpr std::uint64_t least_lone_steps = 64;
inline constexpr std::uint64_t few_threads = 8;

// A launch's work, in accesses to global and shared memory. Only the simulator can tell.
struct effort {
    std::uint64_t accesses = 0;
    // Between two barriers a block takes as many steps as its busiest thread makes accesses. So
    // accesses / steps is how many threads worked at once, and accesses / block_steps how many of
    // a block's did.
    std::uint64_t steps = 0;        // of the longest block
    std::uint64_t block_steps = 0;  // of all blocks together
    // Steps in which most of a block waited: those between two barriers that are least_lone_steps
    // or more apart, with fewer than few_threads at work on average.
    std::uint64_t lone_accesses = 0;
    std::uint32_t lone_site = 0;  // where the busiest such thread last wrote
};

// What a launch asked of global memory. Only the simulator can tell.
struct requests {
    // In a sample of its warps: the bytes that their loads wanted, and the sectors of 32 bytes that
    // those loads touched. Only the ratio says anything about the whole launch.
    std::uint64_t loaded_bytes = 0;
    std::uint64_t loaded_sectors = 0;
    // The most atomics that went to one address. It may be too low if thousands of addresses got
    // some, and is never too high.
    std::uint64_t colliding_atomics = 0;
};

// What a kernel's modelled time mostly goes to.
enum class limit {
    unknown,  // only the simulator can tell
    launch,   // it has too little work for anything else to matter
    blocks,   // starting them
    arithmetic,
    memory,            // the bandwidth of device memory
    cache,             // the bandwidth of the caches
    scattered_access,  // the lanes of a warp are not coalesced
    shared_memory,
    few_threads,  // too few to hide latency
    atomics,
    remote_access,
    paging,
};

struct kernel {
    trace::call call = {};
    std::string name = {};
    int device = 0;
    std::array<std::uint32_t, 3> grid = {};
    std::array<std::uint32_t, 3> block = {};
    // How many threads wrote to memory, judged by one write in each page, and counted no further
    // than max_counted_writers. Only the simulator can tell.
    std::uint32_t writers = 0;
    // How many wrote to shared memory, counting those with the same threadIdx as one.
    std::uint32_t shared_writers = 0;
    trace::effort effort = {};
    trace::limit limit = limit::unknown;
    std::string instance = {};  // of a template, as in "T = float; int N = 4"
    trace::requests requests = {};
};

struct copy {
    trace::call call = {};
    int from = 0;  // processors
    int to = 0;
    std::uint64_t size_bytes = 0;
    memory_kind source_kind = memory_kind::pageable;
    memory_kind destination_kind = memory_kind::pageable;
    span source = {};
    span destination = {};
};

// cudaMemset and its relatives.
struct fill {
    trace::call call = {};
    span target = {};
};

enum class hint_kind {
    prefetch,
    set_read_mostly,
    unset_read_mostly,
    set_preferred_location,
    unset_preferred_location,
    set_accessed_by,
    unset_accessed_by,
    attach_global,
    attach_host,
    attach_single,
};

// A prefetch, a piece of advice or an attachment, with the range that the program asked for.
struct hint {
    trace::call call = {};
    hint_kind kind = hint_kind::prefetch;
    span target = {};
    int processor = 0;
};

enum class order_kind {
    record_event,
    stream_waits_for_event,
    host_function,
    host_waits_for_event,
    host_waits_for_stream,
    host_waits_for_device,
    host_polls,
};

// A call that orders work. The wait inside a blocking copy or a cudaFree has one too.
struct order {
    trace::call call = {};
    order_kind kind = order_kind::record_event;
    std::uint32_t event = 0;
};

// A call that returned an error.
struct failure {
    trace::call call = {};
    std::string function = {};
    std::string error = {};
};

// An NVTX range, written when it ends. It holds its thread's calls with ids in (call.id,
// last_call].
struct range {
    trace::call call = {};
    std::string name = {};
    std::uint64_t last_call = 0;
};

// --- What the calls, and the host code between them, did to memory ---
// These records are sums. `during` is the id of a call, or 0 for the host code that ran between
// the calls before and after the record.

// Bytes [first, second) of an allocation.
using extent = std::array<std::uint64_t, 2>;

struct faults {
    std::uint64_t during = 0;
    std::uint64_t time_ns = 0;
    std::uint32_t site = 0;
    std::uint32_t allocation = 0;
    int processor = 0;
    std::uint64_t count = 0;
    std::uint64_t end_ns = 0;   // of the last one, where time_ns is the start of the first
    std::uint64_t cost_ns = 0;  // modelled: the wait for them, less the transfers
};

enum class paging_cause {
    fault,     // the faulted page, and those that the driver brought along
    prefetch,  // asked for by the program
    eviction,
    launch,  // platforms that move everything before a kernel starts
    advice,
    access_counter,  // a GPU had used the pages often across the bus
};

enum class paging_effect {
    populate,    // created at `to`; nothing is transferred
    migrate,     // moved
    duplicate,   // copied; `from` keeps its pages
    invalidate,  // the copy at `from` is dropped; nothing is transferred
    map,         // `to` may now use the pages where they are, at `from`
};

constexpr bool is_transfer(paging_effect effect) {
    return effect == paging_effect::migrate || effect == paging_effect::duplicate;
}

// Pages move whole, so bytes that belong to no allocation are charged to the one that caused the
// move. They count in `size_bytes` and lie outside `extents`.
struct paging {
    std::uint64_t during = 0;
    std::uint64_t time_ns = 0;
    std::uint32_t site = 0;
    std::uint32_t allocation = 0;
    paging_cause cause = paging_cause::fault;
    paging_effect effect = paging_effect::populate;
    int from = 0;
    int to = 0;
    std::uint64_t size_bytes = 0;
    std::uint64_t transfers = 0;
    std::vector<extent> extents = {};
    std::uint64_t end_ns = 0;   // of the last transfer, where time_ns is the start of the first
    std::uint64_t cost_ns = 0;  // modelled: these bytes' share of the transfers' time
    // The allocation that was faulted on or prefetched, if this one only came along.
    std::uint32_t culprit = 0;
};

// How much of an allocation a kernel, or host code, used. Only the simulator can tell.
struct usage {
    std::uint64_t during = 0;
    std::uint32_t allocation = 0;
    std::uint64_t pages_read = 0;
    std::uint64_t pages_written = 0;
    // For kernels only. Each byte counts once, however often it was used.
    std::uint64_t read_bytes = 0;
    std::uint64_t written_bytes = 0;
    std::uint64_t remote_bytes = 0;  // used in place, across the bus
    // How many threads wrote here, counting those with the same threadIdx as one, and no further
    // than max_counted_writers. Only an element's last writer counts.
    std::uint32_t block_writers = 0;
};

// Host code used an allocation on which the host has faulted since the last call, whether or not
// this line faulted too. Only the simulator can tell.
struct touch {
    std::uint64_t time_ns = 0;
    std::uint32_t site = 0;
    std::uint32_t allocation = 0;
    bool is_write = false;
};

enum class driver_event_kind {
    thrashing,   // it saw pages go back and forth
    throttling,  // it made one side wait, so that the other could use them
    remote_map,  // it let one side use pages where they are, because of thrashing or of advice
};

// What the driver noticed or did, besides moving pages.
struct driver_event {
    std::uint64_t time_ns = 0;
    std::uint32_t allocation = 0;
    driver_event_kind kind = driver_event_kind::thrashing;
    std::uint64_t size_bytes = 0;  // unknown for throttling
    std::uint64_t end_ns = 0;      // only throttling takes time
};

using record =
    std::variant<header, footer, site, diagnosis, allocation, release, stream, kernel, copy, fill,
                 hint, order, failure, range, faults, paging, usage, handle, touch, driver_event>;

}  // namespace trace
