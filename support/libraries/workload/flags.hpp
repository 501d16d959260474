// A workload's command line.
#pragma once

#include <cstddef>
#include <string>

#include "cli/command_line.hpp"
#include "memory/variant.hpp"
#include "workload/fit.hpp"

namespace workload {

// What every workload takes: --memory, --warmup and --trials.
struct settings {
    memory::variant variant = memory::variant::explicit_copies;
    std::size_t warmup_runs = 1;
    std::size_t timed_runs = 3;
};

class flags {
public:
    explicit flags(const std::string& description) : line_(description) {}

    // `value` holds the default now, and the user's choice after parse().
    void add_count(const std::string& flag, std::size_t& value, std::size_t least, std::size_t most,
                   const std::string& help);
    void add_non_negative(const std::string& flag, float& value, const std::string& help);

    // --shrink, for a workload that passes `value` to fit().
    void add_shrinkage(shrinkage& value);

    // Ends the program after --help, and with status 2 after explaining a bad flag.
    settings parse(int argc, char** argv);

private:
    cli::command_line line_;
};

}  // namespace workload
