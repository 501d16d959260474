// The accounts of a run: for each array, which lines moved how much of it, and why.
#pragma once

#include <cstdint>
#include <string>
#include <tuple>
#include <vector>

#include "report/analysis/history.hpp"

namespace report {

enum class reason {
    copy,
    fault,
    neighbour,  // a fault on another array, whose pages it shares
    prefetch,
    eviction,
    launch,
    advice,
    remote,   // used in place: the bytes cross the bus, and the pages stay
    touch,    // used by the host just after another line's fault, and so at no cost of its own
    counter,  // moved since a GPU had used it often across the bus
};

// All that one line did to one array, for one reason, in one direction and with one culprit.
struct flow {
    std::size_t place = 0;
    reason why = reason::copy;
    int to = 0;
    std::string kernel = {};
    std::size_t culprit = 0;  // the array that it came along with
    bool is_pageable = false;

    std::uint64_t size_bytes = 0;
    std::uint64_t padding_bytes = 0;  // of those, the ones that are in no allocation
    std::uint64_t wasted_bytes = 0;   // those that came along, and left again unused
    std::uint64_t fault_count = 0;
    std::uint64_t cost_ns = 0;
    std::uint64_t cold_ns = 0;  // of that, what was before history::warm_ns

    using key = std::tuple<std::size_t, reason, int, std::size_t>;
    key identity() const { return {place, why, to, culprit}; }

    // Adds up the figures.
    flow& operator+=(const flow& other);
};

struct account {
    std::size_t array = 0;
    std::vector<flow> flows = {};    // most bytes first
    std::uint64_t to_gpu_bytes = 0;  // from other GPUs too
    std::uint64_t to_host_bytes = 0;
    std::uint64_t remote_bytes = 0;
    std::uint64_t duplicated_bytes = 0;
    std::uint64_t pageable_bytes = 0;
    std::uint64_t used_bytes = 0;  // by kernels
    std::uint64_t fault_count = 0;

    // How often its most travelled bytes crossed, and how many bytes those are.
    std::uint64_t crossings = 0;
    std::uint64_t most_travelled_bytes = 0;
    bool has_returned = false;  // a fault took pages to the host, and later some went to a GPU
    bool is_read_only = false;  // nobody wrote to it from its first crossing to its last

    std::uint64_t moved_bytes() const { return to_gpu_bytes + to_host_bytes; }
};

// One for each array that moved, faulted or was used remotely; most bytes first.
std::vector<account> accounts_of(const history& past);

// What one line cost, summed over all arrays.
struct line_cost {
    std::size_t place = 0;
    std::uint64_t fault_count = 0;
    std::uint64_t to_gpu_bytes = 0;  // from other GPUs too
    std::uint64_t to_host_bytes = 0;
    std::uint64_t remote_bytes = 0;
    // For how long any of its kernels, copies, migrations or faults was under way.
    double seconds = 0;
};

// Of the lines that did any of those, longest first.
std::vector<line_cost> line_costs_of(const history& past);

}  // namespace report
