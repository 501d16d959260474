#include "simulator/benchmark/stencil.hpp"

void relax_serially(const float* from, float* to, std::size_t side) {
    for (std::size_t y = 1; y + 1 < side; ++y) {
        for (std::size_t x = 1; x + 1 < side; ++x) {
            const std::size_t i = y * side + x;
            to[i] = 0.25F * (from[i - 1] + from[i + 1] + from[i - side] + from[i + side]);
        }
    }
}
