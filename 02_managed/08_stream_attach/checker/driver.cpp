#include "workbook/driver/driver.hpp"

void scale_both(float* gpu_part, float* host_part, int count, float factor);

const std::vector<driver::trial> driver::trials = {{32'765}, {1}, {257}};

void driver::run(trial chosen) {
    const std::vector<float> for_gpu = random_floats(chosen.size);
    const std::vector<float> for_host = random_floats(chosen.size);
    const float factor = random_factor();
    const array gpu_part("gpu_part", managed, for_gpu);
    const array host_part("host_part", managed, for_host);

    observe([&] { scale_both(gpu_part, host_part, chosen.size, factor); });
    expect_equal("gpu_part", gpu_part, scaled(for_gpu, factor));
    expect_equal("host_part", host_part, scaled(for_host, factor));
}
