#include <algorithm>

#include "workbook/driver/driver.hpp"

void scale_both(float* gpu_part, float* host_part, int count, float factor);

const std::vector<driver::trial> driver::trials = {{32'765}, {1}, {257}};

void driver::run(trial chosen) {
    const std::vector<float> for_gpu = random_floats(chosen.size);
    const std::vector<float> for_host = random_floats(chosen.size);
    const float factor = random_factor();
    float* gpu_part = nullptr;
    float* host_part = nullptr;
    check(cudaMallocManaged(&gpu_part, chosen.size * sizeof(float)));
    check(cudaMallocManaged(&host_part, chosen.size * sizeof(float)));
    std::copy(for_gpu.begin(), for_gpu.end(), gpu_part);
    std::copy(for_host.begin(), for_host.end(), host_part);

    observe([&] { scale_both(gpu_part, host_part, chosen.size, factor); });
    expect_equal("gpu_part", gpu_part, scaled(for_gpu, factor));
    expect_equal("host_part", host_part, scaled(for_host, factor));
    check(cudaFree(gpu_part));
    check(cudaFree(host_part));
}
