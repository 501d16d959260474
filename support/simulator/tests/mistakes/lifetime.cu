// CUDA where it has gone: after a fork, after a reset, and at exit. And a kernel's heap runs out.

#include <sys/wait.h>
#include <unistd.h>

#include "../cases.cuh"

__global__ void fill(int* value) {
    // diagnosis: use_after_reset kernel_after_reset
    *value = 1;
}

CASE(launch_in_a_child) {
    int* value = managed<int>();
    if (fork() == 0) {
        // note: cuda_after_fork launch_in_a_child
        fill<<<1, 1>>>(value);
        std::exit(cudaGetLastError() == cudaErrorInitializationError ? 0 : 1);
    }
    int status = 1;
    wait(&status);
    REQUIRE(status == 0);
}

struct owner {
    int* value = nullptr;

    ~owner() {
        if (value == nullptr) return;
        // note: cuda_after_exit global_owner
        if (cudaFree(value) != cudaErrorCudartUnloading) _exit(1);
    }
} global;

CASE(global_owner) {
    global.value = managed<int>();
}

CASE(free_after_reset) {
    int* value = managed<int>();
    OK(cudaDeviceReset());  // BUG
    // note: use_after_reset free_after_reset
    cudaFree(value);
}

CASE(kernel_after_reset) {
    int* value = managed<int>();
    OK(cudaDeviceReset());  // BUG
    fill<<<1, 1>>>(value);
}

CASE(stream_after_reset) {
    cudaStream_t stream = new_stream();
    OK(cudaDeviceReset());  // BUG
    // diagnosis: use_after_reset stream_after_reset
    cudaStreamSynchronize(stream);
}

__global__ void make_rows(int** rows) {
    rows[threadIdx.x] = new int[1 << 18];
}

__global__ void use_rows(int** rows) {
    // diagnosis: kernel_heap_full rows_from_the_heap
    rows[threadIdx.x][5] = 1;
}

CASE(rows_from_the_heap) {
    int** rows = managed<int*>(32);
    make_rows<<<1, 32>>>(rows);
    use_rows<<<1, 32>>>(rows);
}
