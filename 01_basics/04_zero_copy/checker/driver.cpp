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

    int* keys = nullptr;
    float* found = nullptr;
    check(cudaMalloc(&keys, key_count * sizeof(int)));
    check(cudaMalloc(&found, key_count * sizeof(float)));
    check(cudaMemcpy(keys, wanted.data(), key_count * sizeof(int), cudaMemcpyHostToDevice));
    observe([&] {
        float* table = allocate_table(chosen.size);
        std::copy(entries.begin(), entries.end(), table);
        look_up(table, chosen.size, keys, found, key_count);
        table[wanted.back()] = 0;  // a race, unless look_up has waited
        free_table(table);
    });
    expect_equal_on_device("found", found, expected);
    check(cudaFree(keys));
    check(cudaFree(found));
}
