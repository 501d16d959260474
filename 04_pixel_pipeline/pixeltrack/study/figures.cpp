// Which curves and published values go in each plot.

#include <fmt/format.h>

#include <algorithm>

#include "page/chart.hpp"
#include "study/results.hpp"

namespace study {
namespace {

// A published value or range. It is drawn right across, and so at no number of streams.
struct band {
    std::string name;
    double low = 0;
    double high = 0;
};

// In the paper's form: curves with error bars, against the number of streams.
struct plot {
    std::string subject;
    std::string remark;
    std::string y_name;
    std::vector<band> published = {};
    std::vector<page::series> curves = {};
};

// Empty if no curve has a point.
page::markup drawn(const plot& shown, const std::string& x_name, const std::string& y_name) {
    std::set<double> streams;
    double highest = 0;
    for (const page::series& curve : shown.curves) {
        for (const page::point& each : curve.points) {
            streams.insert(each.x);
            highest = std::max(highest, each.y + each.error);
        }
    }
    if (streams.empty()) return {};
    for (const band& each : shown.published) highest = std::max(highest, each.high);

    const double margin = std::max(0.04 * (*streams.rbegin() - *streams.begin()), 0.1);
    const double left = *streams.begin() - margin;
    const double right = *streams.rbegin() + margin;
    // Throughput starts at zero, so that a small difference looks small.
    page::chart chart({x_name, left, right, 420, 8, {streams.begin(), streams.end()}},
                      {y_name, 0, 1.12 * highest, 240, 7});
    for (const band& each : shown.published)
        chart.boxes("published", {{{left, each.low}, {right, each.high}}});
    for (const page::series& curve : shown.curves) chart.plot(curve);
    for (const band& each : shown.published) chart.explain("published", "published: " + each.name);
    return chart.figure(y_name + " against " + x_name);
}

page::series throughputs(const std::string& name, int look, const std::vector<row>& rows) {
    page::series curve{name, look};
    for (const row& each : rows) {
        curve.points.push_back(
            {1.0 * each.work.streams, each.mean(), each.deviation().value_or(0)});
    }
    return curve;
}

page::series shares(const std::string& name, int look, const std::vector<row>& rows,
                    const std::vector<row>& baselines) {
    page::series curve{name, look};
    for (const row& each : rows) {
        if (const std::optional<double> share = fraction_of(baselines, each))
            curve.points.push_back({1.0 * each.work.streams, 100 * *share});
    }
    return curve;
}

std::vector<plot> plots_of(const results& part, int batch_size) {
    const std::string plain = part.plain_variant();
    const std::vector<row> explicit_rows = part.curve("explicit", "none", batch_size);
    plot rates{plain.empty() ? "Explicit" : "Explicit against " + plain,
               "in the form of the paper's figure 4", "Events/s"};
    rates.published = {{"explicit at best, 1,840 ± 20 on a V100", 1820, 1860},
                       {"hits at best, 588 ± 10 on a V100", 578, 598}};
    rates.curves = {throughputs("explicit", 5, explicit_rows)};
    plot ratios{"The same", "as a share of explicit", "% of explicit"};
    ratios.published = {{"conditions, within 1%", 99, 101}, {"hits, 30 to 55%", 30, 55}};
    int scope_look = 0;
    for (const std::string& scope : scopes) {
        const std::vector<row> rows = part.curve(plain, scope, batch_size);
        rates.curves.push_back(throughputs(scope, ++scope_look, rows));
        ratios.curves.push_back(shares(scope, scope_look, rows, explicit_rows));
    }

    // Explicit is left out of these, or it would squash the differences.
    const auto hints = [&](const std::string& scope, const std::vector<band>& published = {}) {
        plot made{"Hints for the scope " + scope, "in the form of the paper's figure 5", "Events/s",
                  published};
        for (int look = 1; look < std::ssize(all_variants); ++look) {
            const std::string& name = all_variants[look];
            made.curves.push_back(throughputs(name, look, part.curve(name, scope, batch_size)));
        }
        return made;
    };
    plot gains{"The same", "as a share of no hints", "% of no hints"};
    gains.published = {{"ReadMostly, 10 to 15% above", 110, 115}};
    for (int look = 2; look < std::ssize(all_variants); ++look) {
        const std::string& name = all_variants[look];
        gains.curves.push_back(shares(name, look, part.curve(name, "hits", batch_size),
                                      part.curve("managed", "hits", batch_size)));
    }
    const plot hits = hints("hits", {{"at best, 588 ± 10 on a V100", 578, 598}});
    return {rates, ratios, hits, gains, hints("all"), hints("conditions")};
}

}  // namespace

std::vector<page::fields> figures_of(const results& part, int batch_size) {
    const std::string x_name = batch_size == 1
                                   ? "Concurrent events"
                                   : fmt::format("Concurrent batches of {} events", batch_size);
    std::vector<page::fields> figures;
    for (plot& each : plots_of(part, batch_size)) {
        if (batch_size > 1) each.published.clear();  // the paper did not try batches
        const page::markup chart = drawn(each, x_name, each.y_name + " (" + part.label() + ")");
        if (chart.source.empty()) continue;
        figures.push_back({{"subject", each.subject}, {"remark", each.remark}, {"chart", chart}});
    }
    return figures;
}

}  // namespace study
