#include <algorithm>

#include "workbook/driver/driver.hpp"

float* allocate_values(int count);
void free_values(float* values);
void scale_values(float* values, int count, float factor);

const std::vector<driver::trial> driver::trials = {{300'007}, {1}, {1025}};

void driver::run(trial chosen) {
    const std::vector<float> input = random_floats(chosen.size);
    const float factor = random_factor();
    observe([&] {
        float* values = allocate_values(chosen.size);
        std::copy(input.begin(), input.end(), values);
        scale_values(values, chosen.size, factor);
        expect_equal("values", values, scaled(input, factor));
        free_values(values);
    });
}
