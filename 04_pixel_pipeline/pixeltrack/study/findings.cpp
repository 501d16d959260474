#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "study/results.hpp"
#include "text/numbers.hpp"

namespace study {
namespace {

// "12% above", "3% below" or "level with".
std::string compared(const row& point, const row& baseline) {
    const double change = point.mean() / baseline.mean() - 1;
    if (std::fabs(change) < 0.005) return "level with";
    const double scatter =
        std::hypot(point.deviation().value_or(0), baseline.deviation().value_or(0));
    if (std::fabs(point.mean() - baseline.mean()) < scatter)
        return "within a standard deviation of";
    return percent(std::fabs(change)) + (change > 0 ? " above" : " below");
}

// "30 to 55%", over the numbers of streams.
std::string share_of_explicit(const results& part, const std::string& managed, int batch_size) {
    std::set<long> shares;
    for (const row& point : part.curve(part.plain_variant(), managed, batch_size)) {
        if (const auto share = part.fraction_of_explicit(point))
            shares.insert(std::lround(100 * *share));
    }
    if (shares.empty()) return {};
    if (shares.size() == 1) return fmt::format("{}%", *shares.begin());
    return fmt::format("{} to {}%", *shares.begin(), *shares.rbegin());
}

std::string of_explicit(const results& part) {
    const std::vector<row> curve = part.curve("explicit", "none", 1);
    const std::optional<row> best = part.fastest("explicit", "none", 1);
    if (!best) return {};
    const std::string text = fmt::format("At best {} events/s, with {} in flight",
                                         throughput_text(*best), best->work.streams);
    if (best->number == curve.front().number) return text + ".";
    return fmt::format("{}; {} with {}.", text, throughput_text(curve.front()),
                       curve.front().work.streams);
}

std::string of_scope(const results& part, const std::string& scope) {
    const std::optional<row> best = part.fastest(part.plain_variant(), scope, 1);
    if (!best) return {};
    const std::string share = share_of_explicit(part, scope, 1);
    return fmt::format("The variant {} reaches {}at best {} events/s.", part.plain_variant(),
                       share.empty() ? "" : share + " of explicit; ", throughput_text(*best));
}

// Each variant is taken at its best number of streams.
std::string of_hints(const results& part, const std::string& scope) {
    std::map<std::string, row> best;
    for (const std::string& variant : all_variants) {
        if (const auto point = part.fastest(variant, scope, 1)) best[variant] = *point;
    }
    std::string text;
    const auto compare = [&](const char* subject, const char* variant, const char* baseline,
                             const char* baseline_name) {
        if (!best.contains(variant) || !best.contains(baseline)) return;
        text += fmt::format("{}{} {} {}.", text.empty() ? "" : " ", subject,
                            compared(best[variant], best[baseline]), baseline_name);
    };
    compare("Advice alone is", "advise", "managed", "no hints");
    compare("Prefetch alone is", "prefetch", "managed", "no hints");
    compare("Both together are", "prefetch_advise", "advise", "advice alone");
    return text.empty() ? text : text + " Each is taken at its best.";
}

std::string of_modules(const results& part) {
    std::optional<row> slowest;
    std::string name;
    for (const std::string& module : modules) {
        const std::optional<row> point = part.fastest(part.plain_variant(), alone(module), 1);
        if (!point) return {};
        if (slowest && point->mean() >= slowest->mean()) continue;
        slowest = point;
        name = module;
    }
    const std::optional<double> share = part.fraction_of_explicit(*slowest);
    if (!share) return {};
    return fmt::format("Alone in the variant {}, the module {} costs most, leaving {} of explicit.",
                       part.plain_variant(), name, percent(*share));
}

std::string of_batches(const results& part) {
    const int size = *part.batch_sizes().rbegin();
    const std::optional<row> single = part.fastest("explicit", "none", 1);
    const std::optional<row> batched = part.fastest("explicit", "none", size);
    if (size == 1 || !single || !batched) return {};
    std::string text =
        fmt::format("Batches of {} take explicit to {} events/s, {:.1f} times its best without.",
                    size, throughput_text(*batched), batched->mean() / single->mean());
    const std::string hits = share_of_explicit(part, "hits", size);
    const std::string all = share_of_explicit(part, "all", size);
    if (hits.empty() || all.empty()) return text;
    return text +
           fmt::format(" The variant {} reaches {} of that up to the hits, and {} for all data.",
                       part.plain_variant(), hits, all);
}

}  // namespace

std::string percent(double fraction) {
    return fmt::format("{:.0f}%", 100 * fraction);
}

std::string throughput_text(const row& point) {
    const std::optional<double> deviation = point.deviation();
    return text::rounded(point.mean()) + (deviation ? " ± " + text::rounded(*deviation) : "");
}

std::vector<finding> findings_of(const results& part) {
    const std::string not_tried = "Not tried.";
    std::vector<finding> found = {
        {"Explicit copies", "At best 1,840 ± 20 events/s.", of_explicit(part)},
        {"Managed conditions", "Within 1% of explicit.", of_scope(part, "conditions")},
        {"Managed up to the hits", "30 to 55% of explicit; at best 588 ± 10 events/s.",
         of_scope(part, "hits")},
        {"Hints, up to the hits",
         "ReadMostly alone is best, 10 to 15% above no hints. Prefetch on top of it is about 20% "
         "worse.",
         of_hints(part, "hits")},
        {"All data managed", not_tried, of_scope(part, "all")},
        {"Hints, for all data", not_tried, of_hints(part, "all")},
        {"One module at a time", "–", of_modules(part)},
        {"Batches", not_tried, of_batches(part)},
    };
    std::erase_if(found, [](const finding& each) { return each.here.empty(); });
    return found;
}

}  // namespace study
