// The names that records, their fields and their enumerators have in a file.
#pragma once

#include <array>

#include "trace/record.hpp"

namespace trace {

// In the order of the variant.
inline constexpr std::array record_names = {
    "header", "footer", "site",  "diagnosis", "allocation", "release",     "stream",
    "kernel", "copy",   "fill",  "hint",      "order",      "failure",     "range",
    "faults", "paging", "usage", "handle",    "touch",      "driver_event"};
static_assert(record_names.size() == std::variant_size_v<record>);

// Each list is in the order of its enumeration.
constexpr auto names_of(origin) {
    return std::array{"simulated", "measured"};
}
constexpr auto names_of(counter) {
    return std::array{"kernels",    "copies",     "h2d_migrations", "d2h_migrations",
                      "cpu_faults", "gpu_faults", "d2d_migrations", "thrashing",
                      "throttling", "remote_maps"};
}
constexpr auto names_of(memory_kind) {
    return std::array{"pageable", "pinned", "device", "managed"};
}
constexpr auto names_of(handle_kind) {
    return std::array{"stream", "event"};
}
constexpr auto names_of(hint_kind) {
    return std::array{"prefetch",
                      "set_read_mostly",
                      "unset_read_mostly",
                      "set_preferred_location",
                      "unset_preferred_location",
                      "set_accessed_by",
                      "unset_accessed_by",
                      "attach_global",
                      "attach_host",
                      "attach_single"};
}
constexpr auto names_of(order_kind) {
    return std::array{
        "record_event",          "stream_waits_for_event", "host_function", "host_waits_for_event",
        "host_waits_for_stream", "host_waits_for_device",  "host_polls"};
}
constexpr auto names_of(limit) {
    return std::array{"unknown",     "launch",  "blocks",           "arithmetic",
                      "memory",      "cache",   "scattered_access", "shared_memory",
                      "few_threads", "atomics", "remote_access",    "paging"};
}
constexpr auto names_of(paging_cause) {
    return std::array{"fault", "prefetch", "eviction", "launch", "advice", "access_counter"};
}
constexpr auto names_of(paging_effect) {
    return std::array{"populate", "migrate", "duplicate", "invalidate", "map"};
}
constexpr auto names_of(driver_event_kind) {
    return std::array{"thrashing", "throttling", "remote_map"};
}

template <typename Enum>
constexpr const char* name_of(Enum value) {
    return names_of(value).at(static_cast<std::size_t>(value));
}

// for_each_field(r, visit) calls visit(name, pointer to member) for every field of r's type.
#define TRACE_FIELDS(type, fields)                  \
    template <typename Visit>                       \
    void for_each_field(const type&, Visit visit) { \
        using self = type;                          \
        fields                                      \
    }
#define F(name) visit(#name, &self::name);

// clang-format off
TRACE_FIELDS(gap, F(counter) F(reason))
TRACE_FIELDS(header, F(version) F(source) F(platform) F(has_paging) F(note) F(unobserved) F(card))
TRACE_FIELDS(frame, F(file) F(line) F(function))
TRACE_FIELDS(site, F(id) F(frames))
TRACE_FIELDS(diagnosis, F(cause) F(message) F(site))
TRACE_FIELDS(footer, F(elapsed_ns) F(notes))
TRACE_FIELDS(call, F(id) F(site) F(thread) F(stream) F(start_ns) F(end_ns))
TRACE_FIELDS(span, F(allocation) F(offset_bytes) F(size_bytes))
TRACE_FIELDS(allocation, F(call) F(id) F(name) F(kind) F(size_bytes) F(device) F(is_variable)
                         F(name_frame) F(inner_name))
TRACE_FIELDS(release, F(call) F(allocation))
TRACE_FIELDS(stream, F(id) F(device) F(is_default) F(is_non_blocking))
TRACE_FIELDS(handle, F(call) F(kind) F(id) F(is_destroyed))
TRACE_FIELDS(effort, F(accesses) F(steps) F(block_steps) F(lone_accesses) F(lone_site))
TRACE_FIELDS(requests, F(loaded_bytes) F(loaded_sectors) F(colliding_atomics))
TRACE_FIELDS(kernel, F(call) F(name) F(device) F(grid) F(block) F(writers) F(shared_writers)
                     F(effort) F(limit) F(instance) F(requests))
TRACE_FIELDS(copy, F(call) F(from) F(to) F(size_bytes) F(source_kind) F(destination_kind)
                   F(source) F(destination))
TRACE_FIELDS(fill, F(call) F(target))
TRACE_FIELDS(hint, F(call) F(kind) F(target) F(processor))
TRACE_FIELDS(order, F(call) F(kind) F(event))
TRACE_FIELDS(failure, F(call) F(function) F(error))
TRACE_FIELDS(range, F(call) F(name) F(last_call))
TRACE_FIELDS(faults, F(during) F(time_ns) F(site) F(allocation) F(processor) F(count)
                     F(end_ns) F(cost_ns))
TRACE_FIELDS(paging, F(during) F(time_ns) F(site) F(allocation) F(cause) F(effect) F(from) F(to)
                     F(size_bytes) F(transfers) F(extents) F(end_ns) F(cost_ns) F(culprit))
TRACE_FIELDS(usage, F(during) F(allocation) F(pages_read) F(pages_written) F(read_bytes)
                    F(written_bytes) F(remote_bytes) F(block_writers))
TRACE_FIELDS(touch, F(time_ns) F(site) F(allocation) F(is_write))
TRACE_FIELDS(driver_event, F(time_ns) F(allocation) F(kind) F(size_bytes) F(end_ns))
// clang-format on

#undef F
#undef TRACE_FIELDS

}  // namespace trace
