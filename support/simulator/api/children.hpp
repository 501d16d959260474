// Dynamic parallelism, as CUDA 12 and later have it: a kernel puts work in streams of its own, and
// cannot wait for it. So all of that may as well run once the kernel has ended, and here it does.
#pragma once

#include <map>
#include <set>

#include "simulator/api/copy.hpp"
#include "simulator/executor/branches.hpp"
#include "simulator/executor/kernel.hpp"

namespace sim {

// What one launch has asked of CUDA.
class children {
public:
    // Those of the running kernel.
    static inline children* current = nullptr;

    // When it has ended, from a step of its job.
    void run(stream& target);

    // --- By its threads ---

    // Runs `body`, and turns what it throws into the call's result. A launch gives its site.
    template <typename Body>
    cudaError_t call(const Body& body, site_id launch = 0) {
        const mode_scope unwatched(mode::simulator);
        running.is_repeatable = false;
        try {
            body();
        } catch (const api_error& error) {
            return note_failure(error, launch);
        }
        return cudaSuccess;
    }
    cudaError_t last_error(bool is_cleared);

    void submit(cudaStream_t stream, stream_task task);

    // The same kind of handle serves for a stream and for an event.
    std::uintptr_t create();
    void destroy(const void* handle);
    void record(cudaEvent_t event, cudaStream_t stream);
    void wait(cudaStream_t stream, cudaEvent_t event);

private:
    using thread_id = std::pair<std::uint64_t, std::uint64_t>;  // its block, and its place there
    using position = std::set<std::size_t>;  // the tasks that a stream's next comes after

    cudaError_t note_failure(const api_error& error, site_id launch);
    position& position_of(const void* handle);

    std::vector<branch_task> tasks_;
    std::vector<stream_task> tail_;
    std::map<std::uintptr_t, position> handles_;
    std::map<thread_id, position> default_streams_;
    std::map<thread_id, cudaError_t> errors_;
    std::map<thread_id, mistake> unread_errors_;  // of launches
};

// The runtime API's functions send a kernel's calls here.
namespace in_kernel {

inline bool is_caller() {
    return current_mode == mode::device;
}

cudaError_t create_stream(cudaStream_t* stream, unsigned flags);
cudaError_t create_event(cudaEvent_t* event, unsigned flags);
cudaError_t destroy(const void* handle);
cudaError_t record_event(cudaEvent_t event, cudaStream_t stream);
cudaError_t wait_for_event(cudaStream_t stream, cudaEvent_t event);
cudaError_t copy(const copy_request& box, cudaStream_t stream);
cudaError_t fill(const copy_request& box, int value, cudaStream_t stream);
cudaError_t allocate(void** pointer, std::size_t size_bytes);
cudaError_t release(void* pointer);
cudaError_t get_device(int* device);
cudaError_t get_device_count(int* count);

}  // namespace in_kernel
}  // namespace sim
