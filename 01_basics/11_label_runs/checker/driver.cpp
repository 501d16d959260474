#include <algorithm>

#include "workbook/driver/driver.hpp"

void label_runs(int* labels, int row_count, int width);

namespace {

constexpr int row_count = 12;
constexpr int no_hit = -1;
constexpr int width_of_long_runs = 415;

// No run is longer than 10, unless this is the trial of long runs.
std::vector<int> random_pixels(int width) {
    std::vector<int> pixels = driver::random_ints(row_count * width, 100'000);
    const int full_row_count = width == width_of_long_runs ? 2 : 0;
    for (int i = full_row_count * width; i < row_count * width; ++i) {
        if (pixels[i] % 4 == 0 || i % 11 == 10) pixels[i] = no_hit;
    }
    // The least label has the whole row to cross, once in each direction.
    if (full_row_count != 0) pixels[0] = pixels[2 * width - 1] = 0;
    return pixels;
}

std::vector<int> labelled(std::vector<int> pixels, int width) {
    for (auto row = pixels.begin(); row != pixels.end(); row += width) {
        for (auto first = row; first != row + width;) {
            const auto end = *first == no_hit ? first + 1 : std::find(first, row + width, no_hit);
            const int least = *std::min_element(first, end);
            std::fill(first, end, least);
            first = end;
        }
    }
    return pixels;
}

// Two labels in one run say more than a wrong value does: they show where the spreading stopped.
void expect_one_label_in_each_run(const std::vector<int>& found, int width) {
    for (int i = 1; i < std::ssize(found); ++i) {
        const int left = found[i - 1];
        const int right = found[i];
        driver::expect(i % width == 0 || left == no_hit || right == no_hit || left == right,
                       "a run still has more than one label\n"
                       "In row %d, pixels %d and %d have %d and %d.\n"
                       "Does each pixel offer its label both ways? Does a change to any one of a "
                       "thread's pixels\nmake the block go round again?",
                       i / width, i % width - 1, i % width, left, right);
    }
}

}  // namespace

const std::vector<driver::trial> driver::trials = {
    {row_count * 416, 1, "rows of 416 pixels, and runs of up to 10"},
    {row_count * width_of_long_runs, 1, "rows of 415 pixels, and runs that fill a row"},
    {row_count * 1, 1, "rows of 1 pixel"},
    {row_count * 2, 1, "rows of 2 pixels"},
    {row_count * 257, 1, "rows of 257 pixels"}};

void driver::run(trial chosen) {
    const int width = chosen.size / row_count;
    const std::vector<int> pixels = random_pixels(width);
    const array labels("labels", on_device, pixels);
    observe([&] {
        label_runs(labels, row_count, width);
        check(cudaDeviceSynchronize());
    });
    const std::vector<int> found = labels.download();
    expect_one_label_in_each_run(found, width);
    expect_equal("labels", found.data(), labelled(pixels, width));
}
