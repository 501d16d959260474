// A beginner's mistakes, in code that checks no call.

#include "../cases.cuh"

__global__ void fill(int* v, int n, int value) {
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    // diagnosis: kernel_uses_host_memory kernel_uses_malloc
    // diagnosis: out_of_bounds size_in_elements
    if (i < n) v[i] = value;
}

// A kernel is handed a malloc pointer (illegal where pageableMemoryAccess is 0).
CASE(kernel_uses_malloc) {
    const int n = 256;
    int* v = static_cast<int*>(std::malloc(n * sizeof(int)));
    fill<<<1, n>>>(v, n, 4);  // BUG: ordinary heap memory
}

// cudaMallocManaged gets an element count; the kernel overruns it but stays inside one page.
CASE(size_in_elements) {
    int* v;
    cudaMallocManaged(&v, 1000);  // BUG: 4000 bytes are needed
    fill<<<4, 256>>>(v, 1000, 3);
}

// The host reads a managed result without waiting for the kernel that writes it.
CASE(missing_sync) {
    const int n = 4096;
    int* v = managed<int>(n);
    fill<<<n / 256, 256>>>(v, n, 7);
    // diagnosis: missing_wait missing_sync
    std::printf("%d\n", v[n - 1]);  // BUG: nothing has waited for fill
}

// The host overwrites managed elements that an unfinished kernel also writes.
CASE(host_write_races_kernel) {
    const int n = 4096;
    int* v = managed<int>(n);
    fill<<<n / 256, 256>>>(v, n, 1);
    // diagnosis: missing_wait host_write_races_kernel
    for (int i = 0; i < n; ++i) v[i] = 2;  // BUG: unordered with fill
}

// The host reads a pinned buffer before the asynchronous copy into it has been waited for.
CASE(async_copy_read_early) {
    const int n = 1024;
    int *v = unset<int>(n), *result;
    cudaStream_t s = new_stream();
    cudaMallocHost(&result, n * sizeof(int));
    fill<<<4, 256, 0, s>>>(v, n, 8);
    cudaMemcpyAsync(result, v, n * sizeof(int), cudaMemcpyDeviceToHost, s);
    // diagnosis: missing_wait async_copy_read_early
    std::printf("%d\n", result[0]);  // BUG: the copy is only queued
}

// The host dereferences a cudaMalloc pointer, after a correct wait.
CASE(host_reads_device_pointer) {
    int* v = unset<int>(64);
    fill<<<1, 64>>>(v, 64, 9);
    cudaDeviceSynchronize();
    // diagnosis: host_uses_device_memory host_reads_device_pointer
    std::printf("%d\n", v[5]);  // BUG: device memory needs cudaMemcpy
}

// A 2048-thread block is refused, the error is never read, and the program carries on.
CASE(too_many_threads_unchecked) {
    const int n = 2048;
    int* v = managed<int>(n);
    // diagnosis: unread_launch_error too_many_threads_unchecked
    fill<<<1, n>>>(v, n, 5);  // BUG: the limit is 1024
    cudaDeviceSynchronize();
    std::printf("%d\n", v[0]);
    cudaFree(v);
}

// Memory from cudaMallocHost is released with delete[].
CASE(wrong_deallocator) {
    float* staging;
    cudaMallocHost(&staging, 512 * sizeof(float));
    staging[0] = 1.0f;
    std::printf("%f\n", staging[0]);
    // diagnosis: wrong_deallocator wrong_deallocator
    delete[] staging;  // BUG: needs cudaFreeHost
}

struct Series {
    int length;
    float* values;
};

__global__ void halve(Series* s) {
    // diagnosis: kernel_uses_host_memory struct_inner_malloc
    if ((int)threadIdx.x < s->length) s->values[threadIdx.x] *= 0.5f;
}

// A managed struct holds a malloc pointer that the kernel follows (illegal where
// pageableMemoryAccess is 0).
CASE(struct_inner_malloc) {
    Series* s = managed<Series>();
    s->length = 100;
    s->values = static_cast<float*>(std::calloc(100, sizeof(float)));  // BUG: not managed
    halve<<<1, 128>>>(s);
}
