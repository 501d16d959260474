// The parts of the report, each made by the source of its name. One that has nothing to show is
// empty.
#pragma once

#include <filesystem>
#include <set>
#include <span>
#include <vector>

#include "page/chart.hpp"
#include "report/analysis/residency.hpp"
#include "report/analysis/wording.hpp"
#include "report/html/report.hpp"
#include "report/html/source.hpp"
#include "text/numbers.hpp"

namespace report {

using text::counted;
using text::format_bytes;
using text::with_commas;

// The small pieces of text that all parts share, from words.cpp.
page::markup as_code(const std::vector<std::string>& names);    // "a, b and c"
std::string time_text(double seconds);                          // "12.3 µs"
std::string title_of(const history& past, const event& shown);  // "input, 8.0 MiB"

inline constexpr int plot_width_pixels = 800;

// How finely to draw. The size of a chart depends on this, and not on the length of the run.
struct detail {
    int column_count = plot_width_pixels;
    int most_rows = 64;  // of one array in the page map
    // In one lane of the timeline, beyond which they merge and lose their names.
    int most_marks = 120;
    std::uint64_t axis_ns = 0;  // if longer than the run, so that runs can share a scale

    bool is_legible() const { return column_count >= 25; }
    detail coarser() const {
        return {column_count / 2, (most_rows + 1) / 2, most_marks / 2, axis_ns};
    }
};

// The runs side by side, and a sentence on which is quickest.
page::markup comparison_of(std::span<const run> runs);

// What a reader should take from a run, in a few sentences that are drawn from the trace alone. The
// weightiest is first, and there is always at least one.
std::vector<page::markup> findings_of(const history& past, const std::vector<account>& accounts,
                                      const source_listing& source = {});

// Each kernel's time, what limits it, and what to try.
page::markup kernels_of(const history& past);

// Each array that moved, with the lines that moved it.
page::markup allocations_of(const history& past, const std::vector<account>& accounts,
                            const source_listing& source);

// The charts of a run share this axis, so that each explains the other. It starts at zero.
page::axis time_axis(const history& past, const detail& fineness = {});
// From the trace's times to that axis.
page::scale time_on_axis(const history& past, const detail& fineness = {});

page::markup timeline_of(const history& past, const detail& fineness,
                         const source_listing& source = {});

struct page_map {
    page::markup chart = {};
    std::set<residence> used = {};
};
page_map page_map_of(const history& past, const std::vector<account>& accounts,
                     const detail& fineness);
page::markup key_to(const std::set<residence>& used);

struct shown_run {
    std::string variant;
    history past;
    std::vector<account> accounts = accounts_of(past);
    source_listing source = {};
};

// The changes, and the traffic before and after them.
page::markup tuning_of(const tuning& advice, std::span<const shown_run> runs);
// The runs' page maps and timelines, on one time scale.
page::markup side_by_side(std::span<const shown_run> runs, std::size_t most_bytes);

// A file of its own in the Trace Event format, which ui.perfetto.dev and chrome://tracing open.
// Unlike the page, it holds every event.
void write_perfetto(const history& past, const std::filesystem::path& file);

}  // namespace report
