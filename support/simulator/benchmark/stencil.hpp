// The five-point stencil that the benchmark runs both as a kernel and as a plain loop.
#pragma once

#include <cstddef>

// Built by the host compiler alone, at -O2, with nothing watching it.
void relax_serially(const float* from, float* to, std::size_t side);
