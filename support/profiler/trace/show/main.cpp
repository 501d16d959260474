// show-trace FILE: prints a trace's totals, its kernels, and the source lines behind its traffic.

#include <fmt/format.h>

#include <map>

#include "text/numbers.hpp"
#include "trace/file.hpp"
#include "trace/limits/limits.hpp"
#include "trace/schema.hpp"
#include "trace/summary.hpp"

namespace {

using records = std::vector<trace::record>;
using trace::all_of;

std::string processor_name(int processor) {
    return processor == trace::cpu ? "host" : fmt::format("GPU {}", processor);
}

void print_totals(const trace::summary& totals, bool has_any_paging) {
    using enum trace::counter;
    const auto count_text = [&](trace::counter source, std::uint64_t count) {
        return totals.observed.has(source) ? std::to_string(count) : "not counted";
    };
    const auto one_way = [&](trace::counter source, const char* side, std::uint64_t size_bytes,
                             std::uint64_t transfers) {
        if (!totals.observed.has(source)) return fmt::format("not counted to the {}", side);
        return fmt::format("{} to the {} in {}", text::format_bytes(size_bytes), side,
                           text::counted(transfers, "transfer"));
    };
    const auto print_traffic = [&](const char* label, const trace::traffic& moved,
                                   trace::counter to_gpu, trace::counter to_host) {
        fmt::print("  {:<12} {}, {}", label,
                   one_way(to_gpu, "GPU", moved.h2d_bytes, moved.h2d_transfers),
                   one_way(to_host, "host", moved.d2h_bytes, moved.d2h_transfers));
        if (moved.d2d_bytes != 0)
            fmt::print(", {} between GPUs", text::format_bytes(moved.d2d_bytes));
        fmt::print("\n");
    };

    const bool is_simulated = totals.source == trace::origin::simulated;
    fmt::print("{} on {}\n", is_simulated ? "Simulated" : "Measured", totals.platform);
    fmt::print("  kernels      {}\n", count_text(kernels, totals.kernel_count));
    print_traffic("copies", totals.copies, copies, copies);
    if (has_any_paging) {
        print_traffic("migrations", totals.migrations, h2d_migrations, d2h_migrations);
        fmt::print("  faults       {} on the CPU, {} on the GPU\n",
                   count_text(cpu_faults, totals.cpu_faults),
                   count_text(gpu_faults, totals.gpu_faults));
    }
    if (has_any_paging && (!is_simulated || totals.thrashing_count != 0)) {
        fmt::print("  thrashing    {}\n  throttling   {}\n  remote maps  {}\n",
                   count_text(thrashing, totals.thrashing_count),
                   count_text(throttling, totals.throttling_count),
                   count_text(remote_maps, totals.remote_map_count));
    }
    for (const std::string& note : totals.observed.notes()) fmt::print("  {}\n", note);
    if (totals.modelled_seconds) {
        const double timed_seconds = totals.timed_seconds().value_or(0);
        fmt::print("  time         {} ({}){}\n", text::format_seconds(*totals.modelled_seconds),
                   totals.modelled_label(),
                   timed_seconds == totals.modelled_seconds
                       ? ""
                       : ", of which the program times " + text::format_seconds(timed_seconds));
    }
}

void print_flows(const records& all) {
    constexpr std::size_t max_rows = 20;
    std::map<std::uint32_t, trace::allocation> allocations;
    std::map<std::uint32_t, std::vector<trace::frame>> sites;
    for (const auto& each : all_of<trace::allocation>(all)) allocations[each.id] = each;
    for (const auto& each : all_of<trace::site>(all)) sites[each.id] = each.frames;
    const auto place_of = [&](std::uint32_t site, std::size_t frame) -> std::string {
        if (frame >= sites[site].size()) return "";
        return fmt::format("{}:{}", sites[site][frame].file, sites[site][frame].line);
    };

    // By lines and not by sites, since several calls can reach one line.
    std::map<std::array<std::string, 4>, std::uint64_t> merged;
    const auto add = [&](const auto& moved, std::uint32_t id, std::uint32_t site,
                         const char* cause) {
        if (moved.from == moved.to) return;
        const trace::allocation& made =
            allocations.try_emplace(id, trace::allocation{.name = "(other)"}).first->second;
        const std::string origin = place_of(made.call.site, made.name_frame);
        const std::string name = !made.name.empty() ? made.name
                                 : origin.empty()   ? fmt::format("allocation {}", made.id)
                                                  : "from " + origin.substr(origin.rfind('/') + 1);
        const std::string how = fmt::format("{} to {}, by {}", processor_name(moved.from),
                                            processor_name(moved.to), cause);
        merged[{name, origin, how, place_of(site, 0)}] += moved.size_bytes;
    };
    for (const auto& each : all_of<trace::copy>(all)) {
        const trace::span& on_device = each.to == trace::cpu ? each.source : each.destination;
        add(each, on_device.allocation, each.call.site, "copy");
    }
    for (const auto& each : all_of<trace::paging>(all)) {
        if (is_transfer(each.effect)) add(each, each.allocation, each.site, name_of(each.cause));
    }

    std::multimap<std::uint64_t, std::string, std::greater<>> rows;
    for (const auto& [key, size_bytes] : merged) {
        const auto& [name, origin, how, place] = key;
        rows.emplace(size_bytes, fmt::format("{:<16} {:<28} {}", name, how, place));
    }
    if (!rows.empty()) fmt::print("\nWhat moved, most first\n");
    std::size_t count = 0;
    for (const auto& [size_bytes, row] : rows) {
        if (count++ < max_rows) fmt::print("  {:>11}  {}\n", text::format_bytes(size_bytes), row);
    }
    if (count > max_rows) fmt::print("  and {} smaller flows\n", count - max_rows);
}

}  // namespace

int main(int argc, char** argv) try {
    if (argc != 2) throw std::runtime_error("give one trace file, such as SIM_TRACE names");
    const records all = trace::read(argv[1]);
    trace::summary totals;
    trace::kernel_totals kernels;
    for (const trace::record& each : all) totals.add(each);
    for (const auto& each : all_of<trace::kernel>(all)) kernels.add(each);

    print_totals(totals, std::get<trace::header>(all.front()).has_paging);
    if (totals.kernel_count != 0) fmt::print("\nKernels, longest first\n{}", kernels.table());
    print_flows(all);
    return 0;
} catch (const std::exception& error) {
    fmt::print(stderr, "show-trace: {}\n", error.what());
    return 1;
}
