// Contexts, which say what device a thread uses, and own the memory that it allocates.

#include <unistd.h>

#include <list>

#include "simulator/api/driver.hpp"
#include "simulator/api/process.hpp"

using namespace sim;

namespace {

struct all_contexts {
    std::list<CUctx_st> made;          // none is removed, so that a stale handle is recognised
    std::map<int, CUcontext> primary;  // by device
    std::map<int, std::vector<CUcontext>> covered;  // each thread's stack, below its current one
};

CUctx_st& primary_context(int device) {
    require_device(device);
    auto& all = the_only<all_contexts>();
    CUcontext& found = all.primary[device];
    if (found == nullptr) found = &all.made.emplace_back(CUctx_st{device, true, 0});
    return *found;
}

void require_context(CUcontext handle) {
    const auto is_it = [&](const CUctx_st& each) { return &each == handle; };
    require(handle != nullptr);
    require(std::ranges::any_of(the_only<all_contexts>().made, is_it),
            cudaErrorDeviceUninitialized);
}

void make_current(CUcontext context) {
    this_thread.context = context;
    this_thread.device = context != nullptr ? context->device : 0;
}

void push_context(CUcontext context) {
    the_only<all_contexts>().covered[gettid()].push_back(this_thread.context);
    make_current(context);
}

void pop_context() {
    std::vector<CUcontext>& below = the_only<all_contexts>().covered[gettid()];
    make_current(below.empty() ? nullptr : below.back());
    if (!below.empty()) below.pop_back();
}

void release_context(CUctx_st& context) {
    require(context.user_count > 0, cudaErrorDeviceUninitialized);
    if (--context.user_count > 0) return;
    machine& computer = the_machine();
    computer.kernel_error = cudaSuccess;
    wait_for_device(context.device);
    for (allocation* each : computer.heap.live()) {
        if (context.allocations.erase(each->serial) != 0) computer.heap.release(*each, call_site());
    }
}

// api_call cannot keep this failure, since it would start the driver. The first dropped one will
// do.
cudaError_t refuse_before_start(const char* function) {
    std::vector<failed_call>& failed = the_machine().failed_calls;
    std::erase_if(failed, [](const failed_call& old) { return old.is_noticed; });
    constexpr cudaError_t error = cudaErrorInitializationError;
    if (failed.empty()) failed.push_back({function, error, call_site(), gettid(), true, false, {}});
    return error;
}

}  // namespace

void sim::use_runtime_context() {
    CUctx_st& context = primary_context(this_thread.device);
    context.user_count += !std::exchange(context.is_used_by_runtime, true);
    this_thread.context = &context;
}

void sim::note_in_context(const allocation& made) {
    CUctx_st* const context = this_thread.context;
    if (context != nullptr && !context->is_used_by_runtime &&
        made.made_by != allocator::cuda_malloc_async)
        context->allocations.insert(made.serial);
}

cudaError_t sim::fail_with(cudaError_t error) {
    return api_call(this_thread.driver_function, [&] { throw api_error{error}; });
}

driver_call::driver_call(const char* function, needs needed) {
    refuse_in_kernel(function);
    this_thread.driver_function = function;
    {
        const machine_access locked;
        // The runtime's first call starts the driver too.
        if (!has_runtime_started()) refusal = refuse_before_start(function);
        if (refusal != cudaSuccess || needed == needs::driver) return;
        if (this_thread.context != nullptr && this_thread.context->user_count > 0) return;
    }
    const bool is_destroyed = this_thread.context != nullptr;
    refusal = fail_with(is_destroyed ? cudaErrorContextIsDestroyed : cudaErrorDeviceUninitialized);
}

driver_call::~driver_call() {
    this_thread.driver_function = nullptr;
    this_thread.last_error = last_error_;
}

// Below 100, the runtime has finer codes of its own for a bad argument.
CUresult driver_call::result_of(cudaError_t error) {
    const bool is_finer = error > cudaErrorCudartUnloading && error < cudaErrorNoDevice;
    return is_finer ? CUDA_ERROR_INVALID_VALUE : static_cast<CUresult>(error);
}

CUresult cuDevicePrimaryCtxRetain(CUcontext* context, CUdevice device) {
    return driver_call(__func__, needs::driver).run([&] {
        give(context, &primary_context(device));
        ++(*context)->user_count;
    });
}

CUresult cuDevicePrimaryCtxRelease(CUdevice device) {
    return driver_call(__func__, needs::driver).run([&] {
        release_context(primary_context(device));
    });
}

CUresult cuCtxCreate(CUcontext* context, CUctxCreateParams* /*none*/, unsigned flags,
                     CUdevice device) {
    return driver_call(__func__, needs::driver).run([&] {
        require_device(device);
        require(flags <= 0xff);
        give(context, &the_only<all_contexts>().made.emplace_back(CUctx_st{device}));
        push_context(*context);
    });
}

CUresult cuCtxDestroy(CUcontext context) {
    return driver_call(__func__, needs::driver).run([&] {
        require_context(context);
        require(!context->is_primary, cudaErrorDeviceUninitialized);
        release_context(*context);
        if (this_thread.context == context) pop_context();
    });
}

CUresult cuCtxGetCurrent(CUcontext* context) {
    return driver_call(__func__, needs::driver).run([&] { give(context, this_thread.context); });
}

CUresult cuCtxSetCurrent(CUcontext context) {
    return driver_call(__func__, needs::driver).run([&] {
        if (context == nullptr) return pop_context();
        require_context(context);
        make_current(context);
    });
}

CUresult cuCtxPushCurrent(CUcontext context) {
    return driver_call(__func__, needs::driver).run([&] {
        require_context(context);
        push_context(context);
    });
}

CUresult cuCtxPopCurrent(CUcontext* context) {
    return driver_call(__func__, needs::driver).run([&] {
        require(this_thread.context != nullptr, cudaErrorDeviceUninitialized);
        if (context != nullptr) give(context, this_thread.context);
        pop_context();
    });
}
