// The project's matrices, in the precision that the track fit needs.
#pragma once

#include "algebra/inverse.hpp"
#include "algebra/matrix.hpp"

namespace pixeltrack {

template <int rows, int columns = rows>
using matrix = algebra::matrix<double, rows, columns>;

using algebra::inverse_of_positive_definite;
using algebra::propagate;

}  // namespace pixeltrack
