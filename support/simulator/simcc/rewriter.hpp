// Turns preprocessed CUDA into C++. Every token keeps its line, so the compiler's messages, the
// debugger and the simulator's diagnoses all point into the student's own file.
//
//   k<<<g, b>>>(x)                  (configuration(g, b), k(x))
//   __global__ void k(int x) {...}  void k(int x) { launch("k", [=]() mutable {...}); }
//   __device__ int v;               int v; static variable note(device, &v, sizeof v, "v");
//   __shared__ int s[8];            static { gap; int s[8]; gap; } all; auto& s = all.s; a note
//   extern __shared__ int s[];      int (*const s) = dynamic_shared();
//   (void*)k                        (void*)(kernel_address)k
//   cudaMalloc(&p, n)               (name_next_allocation("p"), cudaMalloc(&p, n))
//
// The kernel is called as a plain function, so overloads, templates, default arguments and
// conversions all work as they do under nvcc. Device code also gets the checks of guards.hpp.
#pragma once

#include <string>
#include <string_view>

#include "simulator/simcc/outline.hpp"

namespace simcc {

// Throws source_error for what is not supported. Other mistakes are left for the compiler.
std::string rewrite(token_list& tokens, const outline& source);
std::string rewrite(std::string_view preprocessed);

// A .c file has only calls of the API to rewrite.
std::string rewrite_c(std::string_view preprocessed);

}  // namespace simcc
