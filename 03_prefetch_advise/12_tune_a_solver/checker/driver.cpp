#include "workbook/driver/driver.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>

#include "../linear_system.hpp"

constexpr int width_with_no_heat = 7;

// The plate's width, and the most iterations allowed. The small plates reach the tolerance first.
const std::vector<driver::trial> driver::trials = {
    {443, 8}, {1, 50}, {19, 50}, {32, 3}, {5, 0}, {width_with_no_heat, 9, "b = 0"}};

namespace {

using vector = std::vector<double>;

vector times(const linear_system& system, const vector& v) {
    vector product(v.size());
    for (int row = 0, cell = 0; row < system.height; ++row) {
        for (int column = 0; column < system.width; ++column, ++cell) {
            product[cell] = system.diagonal[cell] * v[cell] - (column > 0 ? v[cell - 1] : 0) -
                            (column + 1 < system.width ? v[cell + 1] : 0) -
                            (row > 0 ? v[cell - system.width] : 0) -
                            (row + 1 < system.height ? v[cell + system.width] : 0);
        }
    }
    return product;
}

double inner(const vector& u, const vector& v) {
    return std::inner_product(u.begin(), u.end(), v.begin(), 0.0);
}

// `x` starts as zeros.
int solve_on_cpu(const linear_system& system, vector& x, double tolerance, int max_iterations) {
    vector r(system.b, system.b + x.size());
    vector p = r;
    double rr = inner(r, r);
    const double goal = tolerance * tolerance * rr;
    int iterations = 0;
    for (; rr > goal && iterations < max_iterations; ++iterations) {
        const vector q = times(system, p);
        const double alpha = rr / inner(p, q);
        for (std::size_t i = 0; i < x.size(); ++i) {
            x[i] += alpha * p[i];
            r[i] -= alpha * q[i];
        }
        const double last_rr = rr;
        rr = inner(r, r);
        for (std::size_t i = 0; i < x.size(); ++i) p[i] = r[i] + rr / last_rr * p[i];
    }
    return iterations;
}

}  // namespace

void driver::run(trial chosen) {
    constexpr double tolerance = 1e-6;
    const int height = (2 * chosen.size + 14) / 3;
    const int count = chosen.size * height;
    const array<double> diagonal("diagonal", managed, count);
    const array<double> b("b", managed, count);
    const array<double> x("x", managed, count);
    std::ranges::transform(random_ints(count, 32), diagonal.get(),
                           [](int n) { return 5 + n / 8.0; });
    std::ranges::copy(random_floats(count), b.get());
    if (chosen.size == width_with_no_heat) std::fill_n(b.get(), count, 0);
    const linear_system system = {chosen.size, height, diagonal, b};
    vector expected(count);
    const int expected_iterations = solve_on_cpu(system, expected, tolerance, chosen.rounds);

    int iterations = 0;
    vector found(count);
    observe([&] {
        iterations = solve(system, x, tolerance, chosen.rounds);
        std::copy_n(x.get(), count, found.begin());
    });
    expect_equal("the number of iterations", iterations, expected_iterations);
    // Sums in another order round differently, by about 1e-15 of their size.
    for (int i = 0; i < count; ++i) {
        if (std::abs(found[i] - expected[i]) <= 1e-8) continue;
        expect_equal(("x[" + std::to_string(i) + "]").c_str(), found[i], expected[i]);
    }
}
