// What every function of the runtime API has in common.
#pragma once

#include <cuda_runtime.h>

#include <functional>
#include <optional>
#include <string>

#include "simulator/executor/backlog.hpp"
#include "simulator/machine/diagnosis.hpp"
#include "simulator/machine/machine.hpp"
#include "simulator/machine/operation.hpp"

struct CUctx_st;

namespace sim {

// Thrown inside an API call, to make it return an error.
struct api_error {
    cudaError_t code;

    // If the program is at fault. It is diagnosed at exit, unless the program has seen the error
    // and still ended well.
    std::optional<mistake> explanation = {};

    bool is_injected = false;
    bool is_noted = false;
};

// For a mistake that a program often survives. The call returns `error`.
[[noreturn]] void refuse_with_note(cudaError_t error, mistake found);

inline void require(bool condition, cudaError_t otherwise = cudaErrorInvalidValue) {
    if (!condition) throw api_error{otherwise};
}

// The state that CUDA keeps for each host thread.
struct thread_state {
    int device = 0;
    cudaError_t last_error = cudaSuccess;
    bool is_in_host_function = false;
    std::array<std::uint32_t, paging::max_devices> own_streams = {};

    CUctx_st* context = nullptr;
    const char* driver_function = nullptr;  // on whose behalf the runtime API is being called

    site_id launch_site = 0;  // by the time a launch is made, the stack ends in the kernel
};
inline constinit thread_local thread_state this_thread;

// Diagnoses a call that comes from a thread of a kernel.
void refuse_in_kernel(const char* function);

cudaError_t run_api_call(const char* function, void (*run)(const void* body), const void* body);

// Runs `body` with the machine's lock, and turns what it throws into the call's result.
template <typename Body>
cudaError_t api_call(const char* function, const Body& body) {
    return run_api_call(
        function, [](const void* erased) { (*static_cast<const Body*>(erased))(); }, &body);
}

// --- For use inside a body ---

void before_giving(void* result, std::size_t size_bytes);

// Stores a result through a pointer that the program gave, which may point into managed memory.
template <typename T, typename Value>
void give(T* result, const Value& value) {
    before_giving(result, sizeof(T));  // NOLINT(bugprone-sizeof-expression): handles are pointers
    *result = value;
}

// The host's time in this call. Other threads' calls have to wait for a part of it, or for all of
// it if it is exclusive. A call that charges nothing costs as much as the cheapest.
void charge(double duration_ns);
void charge_exclusive(double duration_ns);

// The name of the API function that is running.
const char* current_function();

site_id call_site();

void require_device(int device);

// The stream that a handle means to this thread.
stream& stream_of(cudaStream_t handle);
stream* find_stream(cudaStream_t handle);  // null if it means none
event& event_of(cudaEvent_t handle);

// For cudaDeviceReset, at `site`.
void destroy_streams_and_events(site_id site);
void restore_variables();

struct graph;

struct capture {
    std::uint32_t origin;  // the stream that it began in
    int thread;
    cudaStreamCaptureMode mode;
    std::shared_ptr<graph> made;
    bool is_spoiled = false;
    bool has_ended = false;
    std::vector<std::size_t> forked_nodes = {};  // those of other streams
    std::map<std::uint32_t, std::vector<cudaGraphNode_t>> given_nodes = {};  // by stream
};

// Runs `task` in `target`, or adds it to the graph that is being captured there. Returns its job,
// if that has been kept for later.
backlog::job_list submit(stream& target, stream_task task, backlog::job_list after = {});

// For a task that may run after its call has returned, when an error can only be diagnosed.
stream_task run_later(stream_task task);

stream_task host_function_task(std::function<void()> function);

// Refuses a call that is not allowed while `graph` is being captured.
[[noreturn]] void spoil(capture& graph, cudaError_t error);

// Each refuses the call, and spoils the capture. The first does so for a call that is unsafe, if
// the capture's mode forbids it. The second, if `used` would wait for a stream that is captured.
void forbid_during_capture();

// The same if any thread is, in any mode, on the current device.
void forbid_wait_for_capturing_stream();
void forbid_implicit_wait(const stream& used);

// Blocks the host until `awaited`. Throws the error of a kernel that has failed.
void host_wait(const vector_clock& awaited, trace::order_kind kind, std::uint32_t stream = 0,
               std::uint32_t event = 0);
void wait_for_stream(stream& awaited);
void wait_for_device(int device);

// The allocation that holds these bytes, or null for ordinary host memory. Refuses the call if
// they run past the end of an allocation, or lie in one that has been freed.
allocation* allocation_holding(const access& wanted);

// The variable at `symbol`, or the call is refused.
allocation& variable_at(const void* symbol);

trace::span span_of(const allocation* memory, std::uintptr_t address, std::uint64_t size_bytes);

}  // namespace sim
