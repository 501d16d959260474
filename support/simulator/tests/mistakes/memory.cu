// Mistakes with pointers.
// build with: -O0

#include <algorithm>
#include <vector>

#include "../cases.cuh"

__device__ int table[8];
__constant__ int constant_table[8];

__global__ void write_at(int* values, long index) {
    // diagnosis: out_of_bounds one_past_the_end
    // diagnosis: out_of_bounds one_before_the_start
    // diagnosis: out_of_bounds past_a_whole_page
    // diagnosis: use_after_free kernel_after_free
    // diagnosis: null_pointer unchecked_allocation SIM_FAIL=cudaMalloc
    // diagnosis: invalid_address wild_index
    // diagnosis: misaligned_address odd_offset
    // diagnosis: kernel_uses_host_memory vector_in_kernel
    // diagnosis: kernel_uses_host_memory global_in_kernel
    // diagnosis: kernel_uses_other_device other_device SIM_DEVICES=2
    // diagnosis: kernel_uses_other_device pool_of_a_peer SIM_DEVICES=2
    // diagnosis: kernel_writes_constant constant_written
    values[index] = 1;
}

int* on_device(size_t count) {
    int* values = nullptr;
    cudaMalloc(&values, count * sizeof(int));
    return values;
}

CASE(one_past_the_end) {
    write_at<<<1, 1>>>(on_device(100), 100);
}
CASE(one_before_the_start) {
    write_at<<<1, 1>>>(managed<int>(100), -1);
}
CASE(past_a_whole_page) {
    write_at<<<1, 1>>>(on_device(1024), 1024);
}
CASE(unchecked_allocation) {
    write_at<<<1, 1>>>(on_device(1), 0);
}
CASE(wild_index) {
    write_at<<<1, 1>>>(on_device(1), -(1L << 42));
}
CASE(odd_offset) {
    write_at<<<1, 1>>>(reinterpret_cast<int*>(managed<char>(16) + 2), 0);
}
CASE(vector_in_kernel) {
    write_at<<<1, 1>>>(std::vector<int>(10).data(), 0);
}

CASE(global_in_kernel) {
    static int on_host[1000];
    write_at<<<1, 1>>>(on_host, 500);
}

CASE(kernel_after_free) {
    int* values = on_device(10);
    cudaFree(values);
    on_device(10);
    write_at<<<1, 1>>>(values, 0);
}

CASE(other_device) {
    int* values = on_device(1);
    cudaSetDevice(1);
    write_at<<<1, 1>>>(values, 0);
}

CASE(pool_of_a_peer) {
    int* values = nullptr;
    cudaMallocAsync(&values, sizeof(int), nullptr);
    cudaDeviceSynchronize();
    cudaSetDevice(1);
    cudaDeviceEnablePeerAccess(0, 0);
    write_at<<<1, 1>>>(values, 0);
}

CASE(constant_written) {
    void* address = nullptr;
    cudaGetSymbolAddress(&address, constant_table);
    write_at<<<1, 1>>>(static_cast<int*>(address), 0);
}

__global__ void overrun_variables(int* out, int static_index, int dynamic_index, int table_index) {
    __shared__ int first[32], second[32];
    extern __shared__ int dynamic[];
    second[0] = 0;
    // diagnosis: out_of_bounds past_static_shared
    first[static_index] = 1;
    // diagnosis: out_of_bounds past_dynamic_shared
    dynamic[dynamic_index] = 1;
    // diagnosis: out_of_bounds past_a_variable
    *out = table[table_index];
}

CASE(past_static_shared) {
    overrun_variables<<<1, 1, 16>>>(on_device(1), 32, 3, 7);
}
CASE(past_dynamic_shared) {
    overrun_variables<<<1, 1, 16>>>(on_device(1), 31, 4, 7);
}
CASE(past_a_variable) {
    overrun_variables<<<1, 1, 16>>>(on_device(1), 31, 3, 8);
}

CASE(host_overrun) {
    // diagnosis: out_of_bounds host_overrun
    std::fill_n(managed<int>(100), 101, 7);
}

CASE(host_after_free) {
    int* values = managed<int>(10);
    values[0] = 1;
    cudaFree(values);
    // diagnosis: use_after_free host_after_free
    printf("%d\n", values[0]);
}

CASE(host_uses_variable) {
    // diagnosis: host_uses_device_memory host_uses_variable
    memset(table, 1, sizeof table);
}

CASE(variable_passed) {
    // diagnosis: wrong_memory_for_call variable_passed
    write_at<<<1, 1>>>(table, 0);
}

CASE(element_passed) {
    // diagnosis: wrong_memory_for_call element_passed
    write_at<<<1, 1>>>(&table[2], 0);
}

// --- Calls whose errors nothing looks at ---

CASE(copy_too_long) {
    const int values[8] = {};
    // diagnosis: out_of_bounds copy_too_long
    cudaMemcpy(on_device(7), values, sizeof values, cudaMemcpyHostToDevice);
}

CASE(copy_backwards) {
    int values[8] = {};
    // diagnosis: wrong_memory_for_call copy_backwards
    cudaMemcpy(values, on_device(8), sizeof values, cudaMemcpyHostToDevice);
}

CASE(freed_twice) {
    int* values = on_device(1);
    cudaFree(values);
    // diagnosis: double_free freed_twice
    cudaFree(values);
}

CASE(freed_from_the_middle) {
    // diagnosis: wrong_pointer_freed freed_from_the_middle
    cudaFree(on_device(2) + 1);
}

CASE(managed_given_to_free) {
    // diagnosis: wrong_deallocator managed_given_to_free
    free(managed<int>());
}

CASE(checked_and_fatal) {
    // diagnosis: wrong_deallocator checked_and_fatal
    OK(cudaFreeHost(on_device(1)));
}

CASE(not_a_symbol) {
    const int value = 0;
    // diagnosis: invalid_symbol not_a_symbol
    cudaMemcpyToSymbol("table", &value, sizeof value);
}

__global__ void clear_first(int* values) {
    values[0] = 0;
}

CASE(pointer_in_place_of_its_address) {
    int* values = nullptr;
    OK(cudaMalloc(&values, 64));
    void* arguments[] = {values};
    // diagnosis: unreadable_argument pointer_in_place_of_its_address
    cudaLaunchKernel((void*)clear_first, 1, 1, arguments);
}
