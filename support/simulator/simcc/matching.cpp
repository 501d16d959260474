#include "simulator/simcc/matching.hpp"

namespace simcc {

matcher::matcher(const token_list& tokens, const outline& source) : tokens_(tokens) {
    for (const function& each : source.functions) {
        by_name_.emplace(each.space == space::kernel ? "operator" : each.name, &each);
    }
}

const function* matcher::definition_of(const gimple::function& compiled) {
    const auto [entry, is_new] = known_.try_emplace(&compiled);
    if (is_new) entry->second = search(compiled);
    return entry->second;
}

// The dump gives places only to statements, and a default argument's lies elsewhere. So the
// definition of that name which holds the most of them wins, and the innermost of equals.
const function* matcher::search(const gimple::function& compiled) const {
    const std::string_view title = compiled.title;
    if (title.ends_with("<lambda>") || title.ends_with("::_FUN")) return nullptr;
    const bool is_lambda = title.find(")>::operator()") != title.npos ||
                           title.find(" mutable>::operator()") != title.npos;
    const std::vector<gimple::statement> statements = compiled.statements();

    const function* best = nullptr;
    std::ptrdiff_t best_count = 0;
    auto [candidate, end] = by_name_.equal_range(gimple::base_name(title));
    for (; candidate != end; ++candidate) {
        const function& each = *candidate->second;
        if (!is_lambda && (each.is_lambda || each.space == space::kernel)) continue;
        const token& first = tokens_[each.parameters];
        const token& last = tokens_[each.end];
        const auto count = std::ranges::count_if(statements, [&](const gimple::statement& made) {
            const std::pair at(made.at.line, made.at.column);
            return std::pair(first.line, first.column) <= at &&
                   at <= std::pair(last.line, last.column) && made.at.file == last.file;
        });
        if (count > best_count || (count == best_count && best && best->holds(each.body))) {
            best = &each;
            best_count = count;
        }
    }
    return best;
}

}  // namespace simcc
