// How a module tells the runtime what it holds, while cuModuleLoad opens it.
#pragma once

#include <typeinfo>

#include "kernels.h"

namespace cudasim {

void begin_module();
bool note_module_kernel(const char* tag_name, const kernel_type& type);

// simcc names this in each kernel, with a class that it declares there. The mangled name of such a
// class holds the kernel's own.
template <typename Tag, typename Kernel>
inline const bool is_exported =
    note_module_kernel(typeid(Tag).name(), cudasim::type_like(static_cast<Kernel*>(nullptr)));

#ifdef __CUDACC__
// Before the module's variables are declared to the runtime.
__attribute__((constructor(101))) static void start_module() {
    begin_module();
}
#endif

}  // namespace cudasim
