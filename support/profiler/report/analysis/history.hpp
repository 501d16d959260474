// A trace, with its ids looked up: what happened, to which array, and at which line.
#pragma once

#include <cstdint>
#include <set>
#include <span>
#include <string>
#include <vector>

#include "page/scale.hpp"
#include "trace/limits/limits.hpp"
#include "trace/summary.hpp"

namespace report {

// The innermost line of a site that is the program's own, and not the workbook's.
struct place {
    std::string file = {};  // without its folder; empty if unknown
    int line = 0;
    std::string code = {};  // the line itself, if the file can still be read
    std::string path = {};  // the file, as the trace names it

    std::string label() const { return file.empty() ? "" : file + ":" + std::to_string(line); }
};

// The allocations that one line made under one name. A loop may make thousands. Those that came by
// different calls and were alive together are different arrays, with different names.
struct array {
    std::string name = {};
    trace::memory_kind kind = trace::memory_kind::pageable;
    int device = 0;
    std::size_t place = 0;
    std::size_t count = 0;
    // Of those that were alive together, laid end to end. Every extent is a part of these bytes.
    std::uint64_t size_bytes = 0;

    // The bursts in which each side used it, and in which either wrote. Only the simulator can
    // tell.
    std::set<std::size_t> host_uses = {};
    std::set<std::size_t> gpu_uses = {};
    std::set<std::size_t> writes = {};
};

enum class event_kind {
    allocation,
    release,
    kernel,
    copy,
    fill,
    paging,
    faults,
    touch,
    driver,
    usage,
    range
};

// The fields that a kind has no use for keep their defaults.
struct event {
    event_kind kind = event_kind::kernel;
    std::uint64_t start_ns = 0;
    std::uint64_t end_ns = 0;
    std::size_t place = 0;
    std::size_t array = 0;
    std::vector<trace::extent> extents = {};
    std::uint64_t size_bytes = 0;  // for a usage, those used
    std::uint64_t count = 0;       // of faults or transfers; for a usage, the bytes used remotely
    int from = 0;
    int to = 0;  // also who faulted
    trace::paging_cause cause = trace::paging_cause::fault;
    trace::paging_effect effect = trace::paging_effect::populate;
    std::string name = {};   // of a range or a driver's event, or of the kernel that it happened in
    std::uint32_t lane = 0;  // a call's stream, or a range's thread
    std::size_t burst = 0;   // shared by the sums of one call, or of one stretch of host code
    bool is_pageable = false;  // a copy's host side
    bool is_shown = true;      // false before the window, where it only says where pages start

    // No time counts twice among transfers and faults. Remote use has the time of its launch, if it
    // limited that.
    std::uint64_t cost_ns = 0;
    std::uint64_t padding_bytes = 0;  // of a transfer's, those that are in no allocation
    std::size_t culprit = 0;          // the array that this one came along with

    bool is_transfer() const {
        return from != to && (kind == event_kind::copy ||
                              (kind == event_kind::paging && trace::is_transfer(effect)));
    }
};

struct history {
    trace::header header = {};
    trace::summary totals = {};
    trace::kernel_totals kernels = {};
    std::uint64_t start_ns = 0;
    std::uint64_t end_ns = 0;
    std::vector<place> places = {{}};                          // the first is no place
    std::vector<array> arrays = {{.name = "unnamed memory"}};  // the first is no allocation
    std::vector<event> events = {};                            // in the order of their effects
    std::vector<std::string> problems = {};                    // a diagnosis, and failed calls

    bool has_costs = true;  // older simulated traces give paging none
    // The cold start ends when the program starts its clock after a warm-up, or else when it first
    // runs a kernel again. It is 0 if the program does neither.
    std::uint64_t warm_ns = 0;
    bool has_warm_up = false;

    // If not, a fault that seems to have moved nothing may have moved much.
    bool sees_migrations_to(int processor) const {
        return totals.observed.has(processor == trace::cpu ? trace::counter::d2h_migrations
                                                           : trace::counter::h2d_migrations);
    }

    // Maps its times onto the coordinates from `start` to `end`.
    page::scale time_scale(double start, double end) const {
        return {static_cast<double>(start_ns), static_cast<double>(end_ns), start, end};
    }
};

// With `within`, only what happened in the NVTX ranges whose names start with it.
history history_of(std::span<const trace::record> records, const std::string& within = "");

// Its last step, in inference.cpp. Sets the costs of a measured trace, each transfer's padding, the
// culprits of an older trace where they are sure, and the end of the cold start.
void infer_the_rest(history& past);

}  // namespace report
