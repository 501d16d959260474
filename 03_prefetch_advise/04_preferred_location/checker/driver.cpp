#include "workbook/driver/driver.hpp"

void place_table(const float* table, int count);
void look_up(const float* table, const int* keys, float* found, int key_count);

const std::vector<driver::trial> driver::trials = {{1'000'003, 3}, {1, 1}, {777, 2}};

void driver::run(trial chosen) {
    constexpr int key_count = 64;
    std::vector<float> entries = random_floats(chosen.size);
    std::vector<int> wanted = random_ints(key_count, chosen.size);
    wanted.back() = chosen.size - 1;

    const array table("table", managed, entries);
    const array keys("keys", on_device, wanted);
    const array<float> found("found", on_device, chosen.rounds * key_count);

    std::vector<float> expected;
    observe([&] {
        place_table(table, chosen.size);
        for (int round = 0; round < chosen.rounds; ++round) {
            for (const int key : wanted) table[key] = ++entries[key];
            for (const int key : wanted) expected.push_back(entries[key]);
            look_up(table, keys, found + round * key_count, key_count);
        }
    });
    expect_equal("found", found.download().data(), expected);
}
