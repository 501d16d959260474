// __CUDA_ARCH__. nvcc compiles a file twice, with it and without; simcc compiles once.
//
// So a file that mentions it is preprocessed both ways, and each device function whose body
// differs gets the device's version, or both versions and a run-time choice if it is __host__ too.
// Outside function bodies only the host's version exists.
#pragma once

#include <string>
#include <string_view>

namespace simcc {

// Looks in the program's own files, as the line markers name them.
bool mentions_architecture(std::string_view preprocessed);

struct merged_passes {
    std::string source;
    std::string warning;  // if the two passes also differ elsewhere
};

merged_passes merge_passes(std::string_view host_pass, std::string_view device_pass);

}  // namespace simcc
