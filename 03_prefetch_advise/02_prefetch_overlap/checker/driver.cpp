#include "workbook/driver/driver.hpp"

void scale_in_chunks(float* values, int count, int chunk_size, float factor);

// Here `rounds` is the number of chunks, each a whole number of pages but for the last.
const std::vector<driver::trial> driver::trials = {{520'003, 8}, {1, 1},    {1023, 1},
                                                   {2048, 2},    {5001, 5}, {70'001, 1}};

void driver::run(trial chosen) {
    const std::vector<float> input = random_floats(chosen.size);
    const float factor = random_factor();
    const int chunk_size = (chosen.size / chosen.rounds / 1024 + 1) * 1024;
    const array values("values", managed, input);

    observe([&] { scale_in_chunks(values, chosen.size, chunk_size, factor); });
    expect_equal("values", values, scaled(input, factor));
}
