// Rows of doubles, in the views of support/libraries/containers/jagged_view.hpp.
#pragma once

#include "containers/jagged_view.hpp"

using row_view = containers::row_view<double>;        // values, size and capacity
using jagged_view = containers::jagged_view<double>;  // rows, row_count and dropped
