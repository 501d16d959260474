// What only NVRTC takes.

#include "kernel.cu"

int factor = 4 * __CUDACC_RTC_INT128__;

enum { five = 5 };

struct scaler {
    int operator()(int value) const;
};

int scaler::operator()(int value) const {
    return factor * value;
}

template <typename T>
T scaled(T value) {
    return scaler()(value);
}

extern "C" __global__ void unmarked(int* values, int) {
    if (blockIdx.x == 0) values[threadIdx.x] += scaled(int{five});
}
