// What no hint can cure.

#include <fmt/format.h>

#include <algorithm>

#include "text/numbers.hpp"
#include "tune/explanation.hpp"

namespace tune {
namespace {

// Less traffic than this is not worth a change of design.
constexpr std::uint64_t notable_bytes = 256 << 10;

// All the allocations of one name.
struct named_array {
    std::string name;
    std::uint64_t least_bytes = 0;
    std::uint64_t least_to_gpu_bytes = 0;
    std::uint64_t crossing_count = 0;  // of the one that crosses most often
    std::uint64_t moved_bytes = 0;     // in the best run
    bool has_target = false;
    std::map<std::string, std::uint64_t> created_bytes = {};  // by line
    std::map<std::string, std::uint64_t> fetched_bytes = {};
};

std::vector<named_array> arrays_of(const explainer& known, const simulated_run& best) {
    std::map<std::string, named_array> by_name;
    for (const auto& [id, flow] : known.flows) {
        named_array& sum = by_name[known.written.name_of(id)];
        sum.least_bytes += flow.least_bytes();
        sum.least_to_gpu_bytes += flow.least_to_gpu_bytes;
        sum.crossing_count = std::max(sum.crossing_count, flow.crossing_count);
        if (!best.allocations.contains(id) || !known.written.allocations.contains(id)) continue;
        sum.moved_bytes += best.allocations.at(id).moved_bytes;
        const allocation_facts& facts = known.written.allocations.at(id);
        const auto add = [&](const auto& by_site, auto& by_line) {
            for (const auto& [site, size_bytes] : by_site) {
                if (known.written.lines.contains(site))
                    by_line[known.written.lines.at(site)] += size_bytes;
            }
        };
        add(facts.created_bytes, sum.created_bytes);
        add(facts.fetched_bytes, sum.fetched_bytes);
    }
    for (const target& each : known.targets) {
        for (const binding& bound : each.bindings)
            by_name[known.written.name_of(bound.allocation)].has_target = true;
    }
    std::vector<named_array> all;
    all.reserve(by_name.size());
    for (auto& [name, sum] : by_name) all.emplace_back(std::move(sum)).name = name;
    std::ranges::stable_sort(all, std::greater(), &named_array::moved_bytes);
    return all;
}

std::string at_main_line(const std::map<std::string, std::uint64_t>& bytes_by_line) {
    const auto most =
        std::ranges::max_element(bytes_by_line, {}, [](const auto& each) { return each.second; });
    return most == bytes_by_line.end() || most->first.empty() ? "" : " at " + most->first;
}

std::optional<std::string> about_traffic(const std::vector<named_array>& arrays) {
    for (const named_array& each : arrays) {
        if (each.crossing_count <= 3 || each.moved_bytes < notable_bytes) continue;
        return fmt::format(
            "No hint keeps {} from crossing the bus {} times, {} in all, because one side reads "
            "what the other has written. The host uses it between kernels{}. Do that step in a "
            "kernel, or less often. If the two sides use different parts of it, make those "
            "separate allocations.",
            each.name, text::with_commas(each.crossing_count), text::format_bytes(each.least_bytes),
            at_main_line(each.fetched_bytes));
    }
    const named_array& filled =
        *std::ranges::max_element(arrays, {}, &named_array::least_to_gpu_bytes);
    if (filled.least_to_gpu_bytes < notable_bytes) return std::nullopt;
    return fmt::format(
        "The host fills {}{}, so {} must go to the GPU. If a kernel can compute those values, the "
        "GPU has the first touch, and they never move.",
        filled.name, at_main_line(filled.created_bytes),
        text::format_bytes(filled.least_to_gpu_bytes));
}

std::string about_the_rest(const simulated_run& best) {
    const std::vector<trace::kernel_total> kernels = best.kernels.longest_first();
    if (kernels.empty() || 3 * kernels.front().duration_ns < best.time_ns)
        return "Most of the rest is host code, copies and CUDA's calls.";
    const trace::kernel_total& longest = kernels.front();
    return fmt::format("The kernel {} takes {}, and is limited by {}. {}", longest.name,
                       text::format_seconds(1e-9 * longest.duration_ns),
                       trace::explain(longest.limit).name, trace::explain(longest.limit).advice);
}

}  // namespace

std::vector<std::string> explainer::remarks(const search_result& found,
                                            const simulated_run& best) const {
    if (run.allocations.empty())
        return {"It allocates no managed memory, and hints are only for that."};
    if (!run.machine.can_fault) {
        return {
            "This platform has no page faults on the GPU, and refuses hints. Leave out "
            "SIM_PLATFORM to tune for one that takes them."};
    }
    const std::vector<named_array> arrays = arrays_of(*this, best);
    std::vector<std::string> all;
    const auto unreached = std::ranges::find(arrays, false, &named_array::has_target);
    if (unreached != arrays.end() && unreached->moved_bytes >= notable_bytes) {
        all.push_back(fmt::format(
            "No hint was tried for {}, since no variable in your files points to it where one "
            "could go. Keep its address in a plain pointer beside the launch.",
            unreached->name));
    }
    if (found.tuned.evicted_bytes != 0) {
        all.push_back(fmt::format(
            "The data does not fit on the GPU, and {} is evicted. If the GPU needs it more than "
            "once, work through it in chunks that fit, and finish with each before the next.",
            text::format_bytes(found.tuned.evicted_bytes)));
    }
    const double paging_share = std::max(
        0.0, 1 - 1.0 * found.without_paging_ns / std::max<std::uint64_t>(found.tuned.time_ns, 1));
    if (const auto remark = about_traffic(arrays); remark && paging_share > 0.05)
        all.push_back(*remark);
    if (paging_share < 0.2) {
        all.push_back(fmt::format(
            "Reaching managed memory takes {:.0f}% of the {}time. {}", 100 * paging_share,
            found.suggestions.empty() ? "" : "tuned program's ", about_the_rest(best)));
    }
    if (run.is_cut_short) all.emplace_back("The run is long, so only its first part was searched.");
    return all;
}

}  // namespace tune
