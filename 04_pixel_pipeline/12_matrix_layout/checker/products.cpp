#include "products.hpp"

#include <cstdio>
#include <eigen3/Eigen/Core>

#include "workbook/driver/data.hpp"

namespace {

constexpr int cell_count = order * order;

// Eigen itself reads and writes each layout, given the distances between rows and between columns.
template <class scalar>
auto matrix_in(std::vector<scalar>& cells, layout how, int which) {
    using strides = Eigen::Stride<Eigen::Dynamic, Eigen::Dynamic>;
    using view = Eigen::Map<Eigen::Matrix<scalar, order, order>, Eigen::Unaligned, strides>;
    const int count = cells.size() / cell_count;
    if (how == layout::interleaved) return view(&cells[which], strides(count, order * count));
    return view(&cells[which * cell_count],
                how == layout::eigen ? strides(order, 1) : strides(1, order));
}

}  // namespace

// Whole numbers, so that sums are exact in any order. The doubles are too long for a float.
template <class scalar>
products<scalar>::products(layout how, int count, int row, int column) : how_(how) {
    const std::vector<int> numbers =
        driver::random_ints(count * cell_count, sizeof(scalar) == sizeof(float) ? 1000 : 1 << 30);
    before.assign(numbers.begin(), numbers.end());
    after.resize(before.size());

    const std::vector<int> factors = driver::random_ints(cell_count, 19);
    Eigen::Matrix<scalar, order, order> factor;
    for (int i = 0; i < order; ++i)
        for (int j = 0; j < order; ++j) step(i, j) = factor(i, j) = factors[i * order + j] - 9;

    for (int which = 0; which < count; ++which) {
        matrix_in(after, how, which) = factor.lazyProduct(matrix_in(before, how, which));
        wanted.push_back(matrix_in(after, how, which)(row, column));
    }
}

template <class scalar>
std::string products<scalar>::complaint(const scalar* cells, const scalar* found) const {
    const auto describe = [&](const char* array, std::size_t i, double expected, double observed,
                              const char* question) {
        const char* const names[] = {"plain", "eigen", "interleaved"};
        char text[256];
        std::snprintf(text, sizeof text,
                      "%s[%zu] is wrong, for layout::%s in %s\n      expected  %.0f\n"
                      "      observed  %.0f\n%s",
                      array, i, names[static_cast<int>(how_)],
                      sizeof(scalar) == sizeof(float) ? "float" : "double", expected, observed,
                      question);
        return std::string(text);
    };
    for (std::size_t i = 0; i < after.size(); ++i) {
        if (cells[i] == after[i]) continue;
        return describe("cells", i, after[i], cells[i],
                        cells[i] == before[i]   ? "It still has its old value."
                        : how_ == layout::plain ? "Is it step * m, from the old m, in `scalar`?"
                                                : "Compare `element` with the page's picture.");
    }
    for (std::size_t i = 0; i < wanted.size(); ++i) {
        if (found[i] != wanted[i])
            return describe("found", i, wanted[i], found[i],
                            "The batch is right: see read_element.");
    }
    return "";
}

template struct products<float>;
template struct products<double>;
