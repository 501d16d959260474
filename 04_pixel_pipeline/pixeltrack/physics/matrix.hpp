// Small matrices whose size is known to the compiler, so that a kernel keeps them in registers.
#pragma once

#include "pixeltrack/data/host_device.hpp"

namespace pixeltrack {

template <int rows, int columns = rows>
struct matrix {
    double cells[rows][columns] = {};

    HOST_DEVICE double& operator()(int row, int column) { return cells[row][column]; }
    HOST_DEVICE double operator()(int row, int column) const { return cells[row][column]; }
};

// The covariance of f(x), given that of x and the Jacobian of f: J C J^T.
template <int outputs, int inputs>
HOST_DEVICE matrix<outputs> propagate(const matrix<outputs, inputs>& jacobian,
                                      const matrix<inputs>& covariance) {
    matrix<outputs> result;
    for (int i = 0; i < outputs; ++i) {
        for (int l = 0; l < inputs; ++l) {
            double product = 0;
            for (int k = 0; k < inputs; ++k) product += jacobian(i, k) * covariance(k, l);
            for (int j = 0; j < outputs; ++j) result(i, j) += product * jacobian(j, l);
        }
    }
    return result;
}

// Gauss-Jordan elimination in place. A positive-definite matrix needs no exchange of rows.
template <int size>
HOST_DEVICE matrix<size> inverse_of_positive_definite(matrix<size> m) {
    for (int pivot = 0; pivot < size; ++pivot) {
        const double scale = 1 / m(pivot, pivot);
        m(pivot, pivot) = 1;
        for (int column = 0; column < size; ++column) m(pivot, column) *= scale;
        for (int row = 0; row < size; ++row) {
            if (row == pivot) continue;
            const double factor = m(row, pivot);
            m(row, pivot) = 0;
            for (int column = 0; column < size; ++column)
                m(row, column) -= factor * m(pivot, column);
        }
    }
    return m;
}

}  // namespace pixeltrack
