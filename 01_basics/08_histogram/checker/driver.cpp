#include "workbook/driver/driver.hpp"

void count_hits(const int* modules, int hit_count, int* counts);

const std::vector<driver::trial> driver::trials = {{40'003}, {1}, {255}, {2049}, {4096}};

void driver::run(trial chosen) {
    constexpr int module_count = 1856;
    const int noisy_module = random_ints(1, module_count)[0];
    std::vector<int> hits = random_ints(chosen.size, 2 * module_count);
    hits.front() = 0;
    hits.back() = module_count - 1;
    std::vector<int> expected(module_count);
    for (int& each : hits) {
        if (each >= module_count) each = noisy_module;
        ++expected[each];
    }

    const array modules("modules", on_device, hits);
    const array<int> counts("counts", on_device, module_count);
    observe([&] {
        count_hits(modules, chosen.size, counts);
        check(cudaDeviceSynchronize());
    });
    expect_equal("counts", counts.download().data(), expected);
}
