#include "tune/explanation.hpp"

#include <fmt/format.h>

#include <array>

#include "report/analysis/wording.hpp"

namespace tune {
namespace {

struct wording {
    const char* title;
    const char* reason;
};

// In the order of `action`.
constexpr std::array<wording, 8> wordings = {{
    {"Mark {} ReadMostly (cudaMemAdvise)",
     "The host and the GPU both keep reading this, and each read takes the pages from the other "
     "side. With ReadMostly each side keeps a copy until one of them writes."},
    {"Keep {} on the host, mapped for the GPU (cudaMemAdvise)",
     "To move these pages costs more than to use them across the bus. With the host as their "
     "preferred location, and AccessedBy for the GPU, neither side faults."},
    {"Make the GPU the preferred location of {} (cudaMemAdvise)",
     "The pages then leave the GPU only when they must, and a fault on a neighbour no longer takes "
     "them along."},
    {"Map {} for the GPU (cudaMemAdvise)",
     "With AccessedBy, kernels use the pages that are on the host where they are. They take no "
     "fault, and evict nothing to make room."},
    {"Prefetch {} to the GPU (cudaMemPrefetchAsync)",
     "The pages are elsewhere when a kernel needs them, so it stalls on fault after fault. A "
     "prefetch moves them first, in a few large transfers."},
    {"Prefetch {} to the host (cudaMemPrefetchAsync)",
     "Host code uses this after the GPU, and takes fault after fault. A prefetch brings the pages "
     "back in a few large transfers."},
    {"Pad {} to a whole block",
     "Small allocations share pages and blocks of 2 MiB, so a fault or a hint on one affects its "
     "neighbours. That is false sharing, and padding ends it."},
    {"Remove a hint for {}", "This hint costs more time than it saves."},
}};

constexpr auto first_touch_reason =
    "The GPU has the first touch, and faults to create each page. A prefetch creates them all at "
    "once, and transfers nothing.";

std::string listed(std::vector<std::string> names) {
    std::set<std::string> seen;
    std::erase_if(names, [&](const std::string& each) { return !seen.insert(each).second; });
    return report::listed(names, /*most_items=*/5);
}

// What the statement at a place allocates, or gives a hint for.
std::vector<allocation_id> subjects_of(const recording& run, std::uint32_t index) {
    std::vector<allocation_id> found;
    for (const step& each : run.steps) {
        const auto* born = std::get_if<birth>(&each.action);
        const auto* hint = std::get_if<given_hint>(&each.action);
        if (born != nullptr && born->place == index) found.push_back(born->made.allocation);
        if (hint != nullptr && hint->place == index) found.push_back(hint->asked.allocation);
    }
    return found;
}

std::string text_at(const program& whole, const place& where, extent part) {
    return whole.files[where.file].text.substr(part.begin, part.end - part.begin);
}

explained_edit describe(const program& whole, const place& where, const edit& made) {
    const std::string file = whole.files[where.file].path;
    if (made.separates) {
        const auto [begin, end] = *where.managed_size;
        return {file,
                where.line,
                "change to",
                {text_at(whole, where, {where.statement.begin, begin}) + "simtune::own_block(" +
                 text_at(whole, where, {begin, end}) + ')' +
                 text_at(whole, where, {end, where.statement.end})}};
    }
    if (made.removes_statement)
        return {file, where.line, "remove", {text_at(whole, where, where.statement)}};
    return {file, where.line,
            where.is_after ? "add after the statement that starts here"
            : where.statement.begin == where.statement.end ? "add before the closing brace"
                                                           : "add before this line",
            made.lines};
}

}  // namespace

std::vector<explained_change> explainer::explain(const plan& changes) const {
    std::map<action, plan> by_action;
    for (const change& each : changes) by_action[each.action].insert(each);

    std::vector<explained_change> all;
    for (const auto& [made, part] : by_action) {
        std::vector<std::string> names;
        bool creates_pages = true;
        for (const change& each : part) {
            if (!each.has_target()) {
                for (const allocation_id id : subjects_of(run, each.place))
                    names.push_back(written.name_of(id));
                continue;
            }
            for (const binding& bound : targets[each.target].bindings) {
                names.push_back((targets[each.target].is_part ? "each chunk of " : "") +
                                written.name_of(bound.allocation));
                const std::vector<turn>& turns = flows.at(bound.allocation).turns;
                creates_pages &= !turns.empty() && turns[0].processor != paging::cpu &&
                                 bound.step < turns[0].last_step;
            }
        }
        wording words = wordings.at(static_cast<std::size_t>(made));
        if (made == action::prefetch_to_gpu && creates_pages) words.reason = first_touch_reason;
        explained_change& told = all.emplace_back(explained_change{
            fmt::format(fmt::runtime(words.title), listed(names)), words.reason, {}});
        for (const auto& [index, edited] : edits_for(part, targets, run.machine.is_coherent))
            told.edits.push_back(describe(whole, whole.places[index], edited));
    }
    return all;
}

}  // namespace tune
