#include "workbook/driver/driver.hpp"

int count_above(const float* values, int count, float threshold, cudaStream_t stream);

const std::vector<driver::trial> driver::trials = {{50'021}, {1}, {257}};

void driver::run(trial chosen) {
    const std::vector<float> input = random_floats(chosen.size);
    const float threshold = random_factor();
    int expected = 0;
    for (const float value : input) expected += value > threshold;

    cudaStream_t stream = nullptr;
    check(cudaStreamCreateWithFlags(&stream, cudaStreamNonBlocking));
    const array values("values", managed, input);
    observe([&] {
        expect_equal("the count", count_above(values, chosen.size, threshold, stream), expected);
    });
    check(cudaStreamDestroy(stream));
}
