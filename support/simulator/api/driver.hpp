// What the files of the driver API share.
#pragma once

#include <cuda.h>

#include "simulator/api/call.hpp"

// The contexts of one device share its streams, its limits and its memory.
struct CUctx_st {
    int device = 0;
    bool is_primary = false;
    int user_count = 1;  // it is destroyed when that is 0
    bool is_used_by_runtime = false;
    std::set<std::uint64_t> allocations = {};  // by serial
};

namespace sim {

enum class needs { driver, context };

// While it lasts, the runtime API works under the name of a driver function, and leaves no error
// for cudaGetLastError.
class driver_call {
public:
    driver_call(const char* function, needs needed);
    driver_call(const driver_call&) = delete;
    ~driver_call();

    static CUresult result_of(cudaError_t error);

    // As api_call.
    template <typename Body>
    CUresult run(const Body& body) const {
        return result_of(refusal ? refusal : api_call(this_thread.driver_function, body));
    }

    cudaError_t refusal = cudaSuccess;  // if what it needs is not there

private:
    cudaError_t last_error_ = this_thread.last_error;
};

// These two need the machine's lock. The first makes the current device's primary context current.
void use_runtime_context();
void note_in_context(const allocation& made);

// Returns `error` as a call that fails does.
cudaError_t fail_with(cudaError_t error);

cudaError_t launch_from_module(CUfunction kernel, dim3 grid, dim3 block, unsigned shared_bytes,
                               CUstream stream, void** arguments, void** extra);

}  // namespace sim
