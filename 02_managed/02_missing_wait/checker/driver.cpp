#include <algorithm>

#include "workbook/driver/driver.hpp"

int count_above(const float* values, int count, float threshold, cudaStream_t stream);

const std::vector<driver::trial> driver::trials = {{50'021}, {1}, {257}};

void driver::run(trial chosen) {
    const std::vector<float> input = random_floats(chosen.size);
    const float threshold = random_factor();
    int expected = 0;
    for (const float value : input) expected += value > threshold;

    cudaStream_t stream = nullptr;
    float* values = nullptr;
    check(cudaStreamCreateWithFlags(&stream, cudaStreamNonBlocking));
    check(cudaMallocManaged(&values, chosen.size * sizeof(float)));
    std::copy(input.begin(), input.end(), values);
    observe([&] {
        expect_equal("the count", count_above(values, chosen.size, threshold, stream), expected);
    });
    check(cudaFree(values));
    check(cudaStreamDestroy(stream));
}
