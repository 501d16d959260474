#include "workbook/driver/driver.hpp"

void scale_vector(const float* input, float* output, int count, float factor);

const std::vector<driver::trial> driver::trials = {{300'007}, {1}, {1025}};

void driver::run(trial chosen) {
    const std::vector<float> values = random_floats(chosen.size);
    const float factor = random_factor();
    const array input("input", managed, values);
    const array<float> output("output", managed, chosen.size);

    observe([&] { scale_vector(input, output, chosen.size, factor); });
    expect_equal("output", output, scaled(values, factor));
}
