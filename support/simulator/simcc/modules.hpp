// What -ptx, -cubin and -fatbin make: a shared object that cuModuleLoad opens. It is kept as text,
// since programs treat PTX as a string:
//
//   the line of machine/module_heading.hpp
//   cudasim_lowered_0 _Z5scaleIfEvPT_      what each of NVRTC's name expressions points to
//   object 7f454c46...;                    the shared object, in hexadecimal
#pragma once

#include <string>
#include <string_view>

#include "simulator/simcc/outline.hpp"

namespace simcc {

// The source with __device__ before each of its functions and variables that has no specifier.
std::string with_device_as_default(token_list& tokens);

// Makes each kernel tell its parameters when the module is opened. It comes after `rewrite`.
void export_kernels(token_list& tokens, const outline& source);

std::string module_text(std::string_view assembly, std::string_view shared_object);

}  // namespace simcc
