// nvcc's command line, sorted into what each step of the host compiler needs.
// No option library fits: nvcc's flags mix one dash with long names, and the linker's keep their
// place among the inputs.
#pragma once

#include <string>
#include <vector>

namespace simcc {

using arguments = std::vector<std::string>;

enum class language { cuda, cxx, c, linker_input };

struct input {
    std::string argument;  // a file, or a flag such as -lm
    simcc::language language;
};

enum class action {
    link,
    compile,
    preprocess,
    list_dependencies,
    archive,
    make_module,
    link_device_code,
    run,
    show_help,
    show_version,
};

// What nvcc refuses unless a flag allows it.
struct relaxations {
    bool constexpr_calls = false;
    bool extended_lambdas = false;
    bool host_functors = false;  // in a library's kernels, as nvc++ allows
};

struct options {
    simcc::action action = action::link;
    std::vector<input> inputs;
    std::string output;
    std::string module_extension;
    std::string output_folder;  // for objects that -o does not name
    std::string host_compiler;  // empty for the one that built simcc
    std::string standard = "c++17";
    std::string optimisation;  // empty if none was asked for
    int architecture = 750;    // the value of __CUDA_ARCH__
    bool has_fast_math = false;
    bool fuses = true;  // a product and a sum. It changes only the modelled time
    bool has_parallel_algorithms = false;
    bool has_managed_heap = true;  // if it has those
    bool is_device_by_default = false;
    bool is_debug = false;
    bool is_verbose = false;
    relaxations allowed;

    arguments preprocessor_flags;
    arguments dependency_flags;
    arguments host_flags;  // for every step
};

// Throws std::runtime_error, naming what is unknown or not supported.
options parse_options(const arguments& command_line);

extern const char* const usage;

}  // namespace simcc
