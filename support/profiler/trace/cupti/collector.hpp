// CUPTI delivers its records in no particular order, and speaks of addresses. A trace is in order
// of time, and speaks of allocations.
#pragma once

#include <cupti.h>

#include <cstdint>
#include <map>
#include <optional>
#include <vector>

#include "trace/record.hpp"

namespace trace {

// Times become relative to `start_ns`. Gives nothing for a record that the trace has no place for.
std::optional<record> decode_activity(const CUpti_Activity& activity, std::uint64_t start_ns);

// Of an allocation, a release or a unified-memory record; otherwise 0. The decoded record names no
// allocation, since that takes the other records too.
std::uint64_t address_in(const CUpti_Activity& activity);

class cupti_collector {
public:
    // Times become relative to `start_ns`.
    explicit cupti_collector(std::uint64_t start_ns) : start_ns_(start_ns) {}

    void add(const CUpti_Activity& activity);

    // All that belongs between the header and the footer.
    std::vector<record> take_records();

private:
    struct entry {
        std::uint64_t time_ns = 0;
        std::uint64_t address = 0;
        record what = {};
    };

    std::uint64_t start_ns_;
    std::vector<entry> entries_;
    std::map<std::uint32_t, range> ranges_;  // by marker: a start and an end come apart
};

}  // namespace trace
