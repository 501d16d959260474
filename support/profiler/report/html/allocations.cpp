#include <algorithm>
#include <array>

#include "report/html/parts.hpp"
#include "trace/schema.hpp"

extern "C" const char allocations_html[];

namespace report {
namespace {

constexpr std::size_t most_arrays = 16;
constexpr std::size_t most_flows = 8;

// In the order of `reason`.
constexpr std::array reason_names = {"copy",   "fault",  "neighbour", "prefetch", "eviction",
                                     "launch", "advice", "remote",    "touch",    "counter"};

page::fields flow_row(const history& past, const flow& part, const source_listing& source) {
    const place& line = past.places[part.place];
    const bool is_host = part.to == trace::cpu;
    const std::string size = format_bytes(part.size_bytes);
    const std::string moved = part.size_bytes == 0 || part.why == reason::remote ? "" : size;
    const std::string faults = part.fault_count == 0 ? "" : with_commas(part.fault_count);
    return {{reason_names.at(static_cast<std::size_t>(part.why)), true},
            {"has_actor", part.why == reason::fault || part.why == reason::remote},
            {"is_host", is_host},
            {"is_idle", part.size_bytes == 0 && past.sees_migrations_to(part.to)},
            {"kernel", cut(part.kernel)},
            {"culprit", cut(past.arrays[part.culprit].name)},
            {"to", processor_name(part.to)},
            {"size", size},
            {"line", source.link_to(line)},
            {"code", cut(line.code, 110)},
            {"sums", std::vector{is_host ? "" : moved, is_host ? moved : "", faults}}};
}

page::fields array_row(const history& past, const account& sums, const source_listing& source) {
    const array& memory = past.arrays[sums.array];
    std::string about =
        format_bytes(memory.size_bytes) + ", " + std::string(trace::name_of(memory.kind));
    if (memory.count > 1) about += ", " + counted(memory.count, "allocation");

    // A sum that lacks a part says at least how much there was.
    using enum trace::counter;
    const auto cell = [&](std::uint64_t value, auto format,
                          std::initializer_list<trace::counter> parts) -> std::string {
        if (past.totals.observed.known(value, parts)) return format(value);
        return value == 0 ? "–" : "≥ " + format(value);
    };
    // Array 0 is all that has no name, which on a GPU is the copies.
    const bool may_page =
        memory.kind == trace::memory_kind::managed || (sums.array == 0 && sums.fault_count != 0);
    const trace::counter inward = may_page ? h2d_migrations : copies;
    const trace::counter outward = may_page ? d2h_migrations : copies;
    const std::vector cells = {
        cell(sums.to_gpu_bytes, format_bytes, {inward}),
        cell(sums.to_host_bytes, format_bytes, {outward}),
        cell(sums.fault_count, with_commas, {cpu_faults, gpu_faults}),
        sums.array == 0 ? "–" : cell(sums.crossings, with_commas, {inward, outward})};

    std::vector<page::fields> flows(std::min(sums.flows.size(), most_flows));
    for (std::size_t i = 0; i < flows.size(); ++i) flows[i] = flow_row(past, sums.flows[i], source);
    const std::size_t other_count = sums.flows.size() - flows.size();
    return {{"name", cut(memory.name)},
            {"about", sums.array == 0 ? "" : about},
            {"made_at", source.link_to(past.places[memory.place])},
            {"sums", cells},
            {"flows", flows},
            {"other_flows", other_count == 0 ? "" : counted(other_count, "smaller flow")}};
}

}  // namespace

page::markup allocations_of(const history& past, const std::vector<account>& accounts,
                            const source_listing& source) {
    if (accounts.empty()) return {};
    std::vector<page::fields> rows(std::min(accounts.size(), most_arrays));
    for (std::size_t i = 0; i < rows.size(); ++i) rows[i] = array_row(past, accounts[i], source);
    const std::span others = std::span(accounts).subspan(rows.size());
    std::uint64_t other_bytes = 0;
    for (const account& each : others) other_bytes += each.moved_bytes();
    return page::render(
        allocations_html,
        {{"arrays", rows},
         {"other_arrays", others.empty() ? "" : counted(others.size(), "other array")},
         {"other_size", format_bytes(other_bytes)}});
}

}  // namespace report
