#include "workbook/driver/driver.hpp"

void scale_on_device(float* values, int count, float factor);

const std::vector<driver::trial> driver::trials = {{100'003}, {1}, {255}, {256}, {257}, {4096}};

void driver::run(trial chosen) {
    const std::vector<float> input = random_floats(chosen.size);
    const float factor = random_factor();
    const std::size_t size_bytes = input.size() * sizeof(float);

    float* values = nullptr;
    check(cudaMalloc(&values, size_bytes));
    check(cudaMemcpy(values, input.data(), size_bytes, cudaMemcpyHostToDevice));
    observe([&] { scale_on_device(values, chosen.size, factor); });
    expect_equal_on_device("values", values, scaled(input, factor));
    check(cudaFree(values));
}
