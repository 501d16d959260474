// What a student's code did, read from the simulator's trace.
#pragma once

#include <cstdint>
#include <functional>
#include <map>
#include <memory>
#include <string>
#include <vector>

#include "trace/record.hpp"

namespace grading {

enum class cause { copy, fault, prefetch, eviction, launch, access_counter };

// Bytes that crossed from one processor to another.
struct movement {
    std::uint32_t allocation;
    std::string array;  // "`input`"
    std::uint64_t array_bytes;
    int from;
    int to;
    cause why;
    std::uint64_t size_bytes;
    std::string line;
};

// A selection of movements, narrowed by chaining: seen.moved().to_gpu().by(cause::fault).
struct traffic {
    std::vector<movement> movements;

    traffic where(const std::function<bool(const movement&)>& keep) const;
    traffic to_gpu() const;
    traffic to_host() const;
    traffic by(cause why) const;
    // Students name their own arrays, so those are told apart by size.
    traffic of_arrays_from(std::uint64_t size_bytes) const;

    std::uint64_t size_bytes() const;

    // A sentence for each array, direction, cause and line, largest first.
    std::string describe(std::size_t max_lines = 4) const;
};

// What the observations of one run share.
struct run_facts {
    std::map<std::uint32_t, trace::allocation> allocations;
    std::map<std::uint32_t, trace::stream> streams;
    // By site.
    std::map<std::uint32_t, std::string> lines;
    std::map<std::uint32_t, std::string> innermost_files;
    // By the id of a call.
    std::map<std::uint64_t, std::vector<trace::usage>> kernel_usage;
};

// One call of driver::observe.
struct observation {
    int trial = 0;
    int size = 0;
    int rounds = 0;
    std::string about = {};  // where a size would say too little
    std::uint64_t modelled_ns = 0;
    std::vector<trace::record> records = {};
    std::shared_ptr<const run_facts> facts = {};

    template <typename Record>
    std::vector<Record> all() const {
        std::vector<Record> found;
        for (const trace::record& each : records) {
            if (const auto* match = std::get_if<Record>(&each)) found.push_back(*match);
        }
        return found;
    }

    // The bytes of `size` floats or ints.
    std::uint64_t size_bytes() const { return std::uint64_t{4} * size; }

    traffic moved() const;
    // What was read and written across the bus, in arrays of at least `from_bytes`.
    std::uint64_t remote_bytes(std::uint64_t from_bytes = 0) const;
    const std::vector<trace::usage>& usage_of(const trace::kernel& launch) const;

    // "scale.cu:31": the innermost line in the student's file, or else in the driver.
    std::string line(std::uint32_t site) const;
    std::string name(std::uint32_t allocation) const;
    // "Kernel scale, launched at scale.cu:31,", to start a sentence with.
    std::string subject(const trace::kernel& launch) const;
    std::uint64_t allocated_bytes(std::uint32_t allocation) const;

    // The allocation that the driver made under this name and that was used here, or 0.
    std::uint32_t array(const std::string& name) const;
};

// In both, `source_name` is the student's file, without its folder.
std::string line_of(const trace::site& site, const std::string& source_name);
std::vector<observation> observations_in(const std::vector<trace::record>& records,
                                         const std::string& source_name);

}  // namespace grading
