#include "workbook/driver/driver.hpp"

void compute(float a, float* x, float* y, int count);

const std::vector<driver::trial> driver::trials = {{270'001}, {1}, {1025}};

void driver::run(trial chosen) {
    const float a = random_factor();
    std::vector<float> expected_x(chosen.size);
    std::vector<float> expected_y(chosen.size);
    for (int i = 0; i < chosen.size; ++i) {
        expected_x[i] = i % 1000;
        expected_y[i] = a * expected_x[i] + (i % 7 + 1);
    }
    const array<float> x("x", managed, chosen.size);
    const array<float> y("y", managed, chosen.size);
    observe([&] { compute(a, x, y, chosen.size); });
    expect_equal("x", x, expected_x);
    expect_equal("y", y, expected_y);
}
