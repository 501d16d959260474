#include <algorithm>

#include "workbook/driver/driver.hpp"

float* allocate_table(int count);
void free_table(float* table);
void look_up(float* table, int count, const int* keys, float* found, int key_count);

const std::vector<driver::trial> driver::trials = {{1'000'003}, {1}, {777}};

void driver::run(trial chosen) {
    const int key_count = chosen.size == 777 ? 301 : 64;
    const std::vector<float> entries = random_floats(chosen.size);
    std::vector<int> wanted = random_ints(key_count, chosen.size);
    wanted.back() = chosen.size - 1;
    std::vector<float> expected(key_count);
    for (int i = 0; i < key_count; ++i) expected[i] = entries[wanted[i]];

    const array keys("keys", on_device, wanted);
    const array<float> found("found", on_device, key_count);
    observe([&] {
        float* table = allocate_table(chosen.size);
        std::copy(entries.begin(), entries.end(), table);
        look_up(table, chosen.size, keys, found, key_count);
        table[wanted.back()] = 0;  // a race, unless look_up has waited
        free_table(table);
    });
    expect_equal("found", found.download().data(), expected);
}
