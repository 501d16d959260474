#include "workbook/driver/driver.hpp"
#include "../hit_layouts.hpp"

void make_columns(const hit_record* records, hit_columns columns, int count);
void weigh_hits(const hit_record* records, hit_columns columns, int count, float* products);

const std::vector<driver::trial> driver::trials = {{200'003}, {1}, {33}, {256}, {2049}};

void driver::run(trial chosen) {
    const int count = chosen.size;
    const std::vector<float> charge = random_floats(count);
    const std::vector<float> x = random_floats(count);
    const std::vector<float> y = random_floats(count);
    const std::vector<float> z = random_floats(count);
    std::vector<hit_record> hits(count);
    std::vector<float> expected(count);
    for (int i = 0; i < count; ++i) {
        hits[i] = {charge[i], x[i], y[i], z[i]};
        expected[i] = z[i] * charge[i];
    }

    const std::vector<float> zeros(count);
    const array records("records", on_device, hits);
    const array all_charge("columns.charge", on_device, zeros);
    const array all_x("columns.x", on_device, zeros);
    const array all_y("columns.y", on_device, zeros);
    const array all_z("columns.z", on_device, zeros);
    const array products("products", on_device, zeros);
    const hit_columns columns = {all_charge, all_x, all_y, all_z};

    observe([&] {
        make_columns(records, columns, count);
        check(cudaDeviceSynchronize());
    });
    expect_equal("columns.charge", all_charge.download().data(), charge);
    expect_equal("columns.x", all_x.download().data(), x);
    expect_equal("columns.y", all_y.download().data(), y);
    expect_equal("columns.z", all_z.download().data(), z);

    observe([&] {
        weigh_hits(records, columns, count, products);
        check(cudaDeviceSynchronize());
    });
    expect_equal("products", products.download().data(), expected);
}
