#include "study/results.hpp"

#include <fmt/ranges.h>

#include <algorithm>
#include <cmath>
#include <numeric>

namespace study {
namespace {

// Every task of a back end runs the same events, so all must find what the first one found.
void compare_digests(std::vector<row>& rows) {
    const auto first = std::ranges::find_if(rows, &row::is_ok);
    for (row& each : rows) {
        if (!each.is_ok() || each.result.digest == first->result.digest) continue;
        each.result.status = "differs";
        each.result.note =
            "its tracks or vertices are not task " + std::to_string(first->number) + "'s";
    }
}

}  // namespace

double row::mean() const {
    const std::vector<double>& trials = result.events_per_second;
    return std::accumulate(trials.begin(), trials.end(), 0.0) / trials.size();
}

std::optional<double> row::deviation() const {
    const std::vector<double>& trials = result.events_per_second;
    if (trials.size() < 2) return std::nullopt;
    double squares = 0;
    for (const double each : trials) squares += std::pow(each - mean(), 2);
    return std::sqrt(squares / (trials.size() - 1));
}

std::optional<double> fraction_of(const std::vector<row>& baselines, const row& point) {
    for (const row& baseline : baselines) {
        if (baseline.work.streams == point.work.streams &&
            baseline.result.machine == point.result.machine) {
            return point.mean() / baseline.mean();
        }
    }
    return std::nullopt;
}

// A job array can land on several kinds of GPU, and the reader should know if it did.
std::string results::machine() const {
    std::set<std::string> names;
    for (const row& each : rows) {
        if (each.is_ok()) names.insert(each.result.machine);
    }
    if (names.empty()) return is_simulated() ? "the simulator" : "a GPU";
    return fmt::format("{}", fmt::join(names, " and "));
}

std::set<int> results::batch_sizes() const {
    std::set<int> sizes;
    for (const row& each : rows) sizes.insert(each.work.batch_size);
    return sizes;
}

std::vector<row> results::curve(const std::string& variant, const std::string& managed,
                                int batch_size) const {
    std::vector<row> points;
    for (const row& each : rows) {
        const task& work = each.work;
        if (each.is_ok() && work.variant == variant && work.managed == managed &&
            work.batch_size == batch_size) {
            points.push_back(each);
        }
    }
    return points;
}

std::optional<row> results::fastest(const std::string& variant, const std::string& managed,
                                    int batch_size) const {
    const std::vector<row> points = curve(variant, managed, batch_size);
    if (points.empty()) return std::nullopt;
    return std::ranges::max(points, {}, &row::mean);
}

std::optional<double> results::fraction_of_explicit(const row& point) const {
    return fraction_of(curve("explicit", "none", point.work.batch_size), point);
}

std::string results::plain_variant() const {
    for (const row& each : rows) {
        if (each.is_ok() && each.work.variant != "explicit") return each.work.variant;
    }
    return {};
}

std::vector<results> by_backend(const plan& planned, const std::vector<outcome>& outcomes) {
    std::vector<results> parts;
    std::size_t number = 0;
    for (const task& work : planned.tasks) {
        if (parts.empty() || parts.back().backend != work.backend) {
            parts.push_back({work.backend, planned.methods.at(work.backend)});
        }
        ++number;
        parts.back().rows.push_back({number, work, outcomes.at(number - 1)});
    }
    for (results& part : parts) compare_digests(part.rows);
    return parts;
}

}  // namespace study
