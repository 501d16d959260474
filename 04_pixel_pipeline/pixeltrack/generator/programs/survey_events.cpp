#include "pixeltrack/generator/production.hpp"
#include "pixeltrack/generator/programs/command_line.hpp"
#include "pixeltrack/generator/survey/occupancy.hpp"
#include "pixeltrack/generator/survey/performance.hpp"

namespace {
using namespace pixeltrack;
using namespace pixeltrack::generator;

void print(const occupancy& seen) {
    fmt::print("\n{:<24}{:>10}{:>10}\n", "In an event", "mean", "deviation");
    const auto row = [](const char* name, const distribution& values) {
        fmt::print("{:<24}{:>10.1f}{:>10.1f}\n", name, values.mean(), values.deviation());
    };
    row("modules", seen.modules);
    row("digis", seen.digis);
    row("clusters", seen.clusters);
    row("track candidates", seen.candidates);
    row("good tracks", seen.good_tracks);
    row("vertices", seen.vertices);

    fmt::print("\n{:<24}{:>10}{:>10}{:>10}{:>10}{:>10}\n", "Clusters", "share, %", "pixels", "rows",
               "columns", "1000 e");
    const double cluster_count = seen.clusters.mean() * seen.clusters.count();
    for (int index = 0; const char* name : {"B1", "B2", "B3", "B4", "disks"}) {
        const auto& [pixels, rows, columns, charge] = seen.regions[index++];
        fmt::print("{:<24}{:>10.1f}{:>10.2f}{:>10.2f}{:>10.2f}{:>10.1f}\n", name,
                   100 * pixels.count / cluster_count, pixels.mean(), rows.mean(), columns.mean(),
                   charge.mean() / 1000);
    }
    fmt::print("{:.1f}% of their pixels are saturated.\n", 100 * seen.saturated.mean());
}

void print(const performance& tally) {
    fmt::print("\n{:<32}{:>12}{:>10}\n", "Against the truth", "%", "out of");
    const auto rate = [](const std::string& name, const average& fraction) {
        fmt::print("{:<32}{:>12.1f}{:>10}\n", name, 100 * fraction.mean(), fraction.count);
    };
    rate(fmt::format("efficiency, pt above {} GeV", tally.fast_pt_gev), tally.fast_efficiency);
    rate(fmt::format("efficiency, pt {} to {} GeV", tally.slow_pt_gev, tally.fast_pt_gev),
         tally.slow_efficiency);
    rate("fakes, 4 hits or more", tally.longer_fakes);
    rate("fakes, 3 hits", tally.triplet_fakes);
    rate("duplicates", tally.duplicates);
    rate("vertices of one collision", tally.matched_vertices);

    fmt::print("\n{:<24}{:>10}{:>14}{:>14}\n", "Estimate", "resolution", "pull median",
               "pull width");
    const auto row = [](const char* name, double scale, const performance::estimate& values) {
        fmt::print("{:<24}{:>10.3g}{:>14.2f}{:>14.2f}\n", name, scale * values.residuals.width(),
                   values.pulls.median(), values.pulls.width());
    };
    row("hit x, um", 1e4, tally.hit_x);
    row("hit y, um", 1e4, tally.hit_y);
    row("phi, mrad", 1e3, tally.phi);
    row("tip, um", 1e4, tally.tip);
    row("charge / pt, 1/GeV", 1, tally.charge_over_pt);
    row("cot theta", 1, tally.cot_theta);
    row("zip, um", 1e4, tally.zip);
    row("vertex z, um", 1e4, tally.vertex_z);
}

void survey(const production_flags& flags) {
    const event_generator source;
    occupancy seen;
    performance tally;
    progress_lines progress(flags.event_count);
    produce(source, flags.series, flags.event_count,
            [&](const generated_event& event, const event_products& products) {
                seen.add(products);
                tally.add(source.detector().beam, event.truth, products);
                progress(seen.digis.count());
            });
    fmt::print("Measured on {} generated events at pile-up {}, seed {}. ", flags.event_count,
               flags.series.pileup, flags.series.seed);
    fmt::print("docs/generator.md has the definitions.\n");
    print(seen);
    print(tally);
}

}  // namespace

int main(int argc, char** argv) {
    cli::command_line line(
        "Generates events, reconstructs them, and compares the results with the truth.");
    return run_program(line, argc, argv, {.series = {}, .event_count = 200}, survey);
}
