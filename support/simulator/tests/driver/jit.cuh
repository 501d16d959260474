// What only NVRTC takes.

#include "kernel.cu"

int gamma = 4 * __CUDACC_RTC_INT128__;

enum { five = 5 };

struct scaler {
    virtual int of(int value) const;
};

int scaler::of(int value) const {
    return gamma * value;
}

template <typename T>
T scaled(T value) {
    return scaler().of(value);
}

extern "C" __global__ void unmarked(int* values, int) {
    if (blockIdx.x == 0) values[threadIdx.x] += scaled(int{five});
}
