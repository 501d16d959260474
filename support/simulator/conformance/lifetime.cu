// CUDA after a reset, after a fork, and while the program ends.

#include <sys/wait.h>
#include <unistd.h>

#include <cstring>

#include "probe.cuh"

__device__ int counter = 5;

namespace {

template <typename Work>
void in_child(Work work) {
    if (fork() == 0) {
        work();
        _exit(0);
    }
    int child_status = 0;
    wait(&child_status);
    SEE(child_status);
}

char* kept = nullptr;

void free_kept() {
    SEE(cudaFree(kept));
}

// Made before main, and destroyed after it.
struct global_object {
    void (*at_end)() = nullptr;

    global_object() noexcept {
        const char* name = std::getenv("PROBE");
        if (name != nullptr && std::strcmp(name, "exit_global_that_allocated") == 0) {
            kept = on_device();
        }
    }
    global_object(const global_object&) = delete;
    global_object& operator=(const global_object&) = delete;
    ~global_object() {
        if (at_end != nullptr) at_end();
    }
} global;

}  // namespace

PROBE(reset_frees_memory) {
    char* device = on_device();
    char* host = pinned();
    char byte = 0;
    SEE(cudaDeviceReset());
    SEE(cudaMemcpy(&byte, device, 1, down));
    SEE(cudaFree(device));
    SEE(cudaFreeHost(host));
    SEE(launch());
    SEE(cudaDeviceSynchronize());
}

PROBE(reset_restores_variables) {
    int value = 7;
    ok(cudaMemcpyToSymbol(counter, &value, sizeof value));
    SEE(cudaSetDevice(99));
    SEE(cudaDeviceReset());
    SEE(cudaGetLastError());
    SEE(cudaDeviceReset());
    SEE(cudaMemcpyFromSymbol(&value, counter, sizeof value));
    SEE(value);
}

FAULT(reset_destroys_events, use_after_reset) {
    cudaEvent_t event = new_event();
    ok(cudaDeviceReset());
    SEE(cudaEventRecord(event));
}

FAULT(reset_destroys_streams, use_after_reset) {
    cudaStream_t stream = new_stream();
    ok(cudaDeviceReset());
    SEE(cudaStreamSynchronize(stream));
}

FAULT(reset_unmaps_pinned_memory, use_after_reset) {
    char* host = pinned();
    ok(cudaDeviceReset());
    SEE(*host);
}

PROBE(fork_before_cuda) {
    in_child([] { SEE(launch()); });
    SEE(launch());
}

PROBE(fork_after_cuda) {
    char* device = on_device();
    in_child([&] {
        void* p = nullptr;
        int number = 0;
        SEE(cudaGetLastError());
        SEE(cudaMalloc(&p, 1));
        SEE(cudaGetLastError());
        SEE(cudaGetLastError());
        SEE(launch());
        SEE(cudaDeviceSynchronize());
        SEE(cudaGetDeviceCount(&number));
        SEE(cudaSetDevice(0));
        SEE(cudaFree(device));
        SEE(cudaDeviceReset());
        SEE(cudaMalloc(&p, 1));
    });
    SEE(cudaFree(device));
}

PROBE(fork_after_a_question) {
    int count = 0;
    ok(cudaGetDeviceCount(&count));
    in_child([] { SEE(launch()); });
}

PROBE(fork_after_a_reset) {
    ok(launch());
    ok(cudaDeviceReset());
    in_child([] { SEE(launch()); });
}

PROBE(fork_after_harmless_calls) {
    int version = 0;
    ok(cudaRuntimeGetVersion(&version));
    in_child([] { SEE(launch()); });
    ok(cudaDriverGetVersion(&version));
    in_child([] { SEE(launch()); });
    ok(cudaGetLastError());
    in_child([] { SEE(launch()); });
}

PROBE(exit_global_made_before_cuda) {
    kept = on_device();
    global.at_end = [] {
        void* p = nullptr;
        int number = 0;
        free_kept();
        SEE(cudaGetLastError());
        SEE(cudaGetLastError());
        SEE(cudaMalloc(&p, 1));
        SEE(cudaDeviceSynchronize());
        SEE(cudaGetDevice(&number));
        SEE(cudaDeviceReset());
    };
}

PROBE(exit_global_that_allocated) {
    global.at_end = free_kept;
}

PROBE(exit_global_makes_the_first_call) {
    global.at_end = [] { SEE(cudaFree(nullptr)); };
}

PROBE(exit_handlers_around_the_first_call) {
    int count = 0;
    std::atexit([] { see("registered before any call", cudaFree(nullptr)); });
    ok(cudaGetDeviceCount(&count));
    std::atexit([] { see("registered after a question", cudaFree(nullptr)); });
    ok(launch());
    std::atexit([] { see("registered after a launch", cudaFree(nullptr)); });
}

PROBE(exit_static_made_after_cuda) {
    kept = on_device();
    static global_object late;
    late.at_end = [] {
        SEE(launch());
        free_kept();
    };
}
