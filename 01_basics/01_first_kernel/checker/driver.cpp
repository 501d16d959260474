#include "workbook/driver/driver.hpp"

void scale_on_device(float* values, int count, float factor);

const std::vector<driver::trial> driver::trials = {{100'003}, {1}, {255}, {256}, {257}, {4096}};

void driver::run(trial chosen) {
    const std::vector<float> input = random_floats(chosen.size);
    const float factor = random_factor();
    const array values("values", on_device, input);
    observe([&] { scale_on_device(values, chosen.size, factor); });
    expect_equal("values", values.download().data(), scaled(input, factor));
}
