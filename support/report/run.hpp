// One row of a profile: a workload, in one variant, on one back end.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "trace/summary.hpp"

namespace report {

struct job {
    std::string stage = {};
    std::string workload = {};
    std::string variant = {};
    std::string backend = {};  // "sim" or "gpu"
    std::vector<std::string> command = {};

    bool is_simulated() const { return backend == "sim"; }

    // The same problem in another variant. The back ends get problems of different sizes.
    bool is_comparable_with(const job& other) const {
        return stage == other.stage && workload == other.workload && backend == other.backend;
    }
};

enum class status : std::uint8_t {
    ok,
    failed,
    differs,  // it ran, but the variants do not all give one digest
};

// What the trace of a run says.
struct counts {
    trace::summary summary = {};
    std::uint64_t remote_bytes = 0;  // that kernels used in place, across the bus
    std::string platform = {};
};

// What a program says about itself. Only the digest is required.
struct printed_figures {
    std::string digest = {};
    std::optional<double> seconds = {};
    std::optional<double> events_per_second = {};
    std::optional<double> kernel_gb_per_second = {};
};

// A figure that was not observed is absent, never zero. A failed run has none.
struct run {
    report::job job = {};
    report::status status = status::ok;
    std::string failure = {};  // why, if it failed
    std::string output = {};   // standard output, then standard error
    std::string remarks = {};  // standard error alone
    std::optional<report::counts> counts = {};
    printed_figures printed = {};
};

}  // namespace report
