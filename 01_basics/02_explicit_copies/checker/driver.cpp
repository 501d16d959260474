#include "workbook/driver/driver.hpp"

void add_vectors(const float* a, const float* b, float* sum, int count);

const std::vector<driver::trial> driver::trials = {{100'003}, {1}, {256}, {1025}};

void driver::run(trial chosen) {
    const std::vector<float> a = random_floats(chosen.size);
    const std::vector<float> b = random_floats(chosen.size);
    std::vector<float> expected(chosen.size);
    for (int i = 0; i < chosen.size; ++i) expected[i] = a[i] + b[i];

    std::vector<float> sum(chosen.size, -1000);
    observe([&] { add_vectors(a.data(), b.data(), sum.data(), chosen.size); });
    expect_equal("sum", sum.data(), expected);
}
