// A thread's index, and two kernels for cases that are about something else.
#pragma once

__device__ inline int thread_index() {
    return blockIdx.x * blockDim.x + threadIdx.x;
}

__global__ void fill(int* v, int n, int value) {
    if (thread_index() < n) v[thread_index()] = value;
}

__global__ void add(int* v, int n, int amount) {
    if (thread_index() < n) v[thread_index()] += amount;
}
