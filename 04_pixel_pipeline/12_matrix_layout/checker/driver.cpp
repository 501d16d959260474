#include "workbook/driver/driver.hpp"

#include "products.hpp"

template <class scalar>
void step_and_read(matrix_batch<scalar> batch, matrix<scalar> step, int row, int column,
                   scalar* found);

const std::vector<driver::trial> driver::trials = {{16'411}, {1}, {259}};

namespace {

template <class scalar>
void try_batch(layout how, int count) {
    // Never on the diagonal, where a row and a column could be confused unseen.
    const int row = driver::random_ints(1, order)[0];
    const int column = (row + 1 + driver::random_ints(1, order - 1)[0]) % order;
    const products<scalar> truth(how, count, row, column);
    const driver::array cells("cells", driver::managed, truth.before);
    std::vector<scalar> found(count);
    driver::observe([&] {
        step_and_read<scalar>({cells, count, how}, truth.step, row, column, found.data());
    });

    const std::string complaint = truth.complaint(cells, found.data());
    driver::expect(complaint.empty(), complaint.c_str());
}

}  // namespace

void driver::run(trial chosen) {
    // The test grades the second of these.
    try_batch<float>(layout::plain, chosen.size);
    try_batch<float>(layout::interleaved, chosen.size);
    if (chosen.size > 1000) return;
    try_batch<float>(layout::eigen, chosen.size);
    for (const layout how : {layout::plain, layout::eigen, layout::interleaved})
        try_batch<double>(how, chosen.size);
}
