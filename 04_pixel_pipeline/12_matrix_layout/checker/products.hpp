// The data of a trial, and its answers by Eigen.
#pragma once

#include <string>
#include <vector>

#include "../matrix_batch.hpp"

template <class scalar>
struct products {
    matrix<scalar> step;
    std::vector<scalar> before;  // a batch's cells
    std::vector<scalar> after;
    std::vector<scalar> wanted;  // element (row, column) of each product

    products(layout how, int count, int row, int column);

    // Empty if the student's results are right.
    std::string complaint(const scalar* cells, const scalar* found) const;

private:
    layout how_;
};
