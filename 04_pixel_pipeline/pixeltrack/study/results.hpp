// The tasks of a study with their outcomes, the ways to look a point up, and what is made of them.
#pragma once

#include <optional>
#include <set>

#include "page/page.hpp"
#include "study/study.hpp"

namespace study {

struct row {
    std::size_t number = 0;
    task work = {};
    outcome result = {};

    bool is_ok() const { return result.status == "ok"; }

    // Of events a second, over the trials of a row that is ok. One trial has no deviation.
    double mean() const;
    std::optional<double> deviation() const;
};

// The point's throughput over that of the baseline with as many streams, on the same machine.
std::optional<double> fraction_of(const std::vector<row>& baselines, const row& point);

// One back end's part of a study. Every comparison is made within one of these, so no ratio ever
// mixes a measured figure with a modelled one.
struct results {
    std::string backend = {};
    std::string method = {};
    std::vector<row> rows = {};

    bool is_simulated() const { return backend == "sim"; }
    std::string label() const { return is_simulated() ? "modelled" : "measured"; }
    std::string machine() const;
    std::set<int> batch_sizes() const;

    // The rest see only rows that are ok.

    // By rising number of streams.
    std::vector<row> curve(const std::string& variant, const std::string& managed,
                           int batch_size) const;
    std::optional<row> fastest(const std::string& variant, const std::string& managed,
                               int batch_size) const;

    // The throughput over that of explicit with the same streams and batches.
    std::optional<double> fraction_of_explicit(const row& point) const;

    // What stands for managed memory where hints are not the subject: the plain variant, or else
    // the first that was run. Empty if none was.
    std::string plain_variant() const;
};

// `outcomes` has one for each task. The GPU's part comes first.
std::vector<results> by_backend(const plan& planned, const std::vector<outcome>& outcomes);

struct finding {
    std::string question;
    std::string published;
    std::string here;
};

// What a study found, in words and in plots, beside what the paper found. One whose figures are
// missing is left out.
std::vector<finding> findings_of(const results& part);
std::vector<page::fields> figures_of(const results& part, int batch_size);  // for study.html

// "1,840 ± 20", or "1,840" from a single trial.
std::string throughput_text(const row& point);

std::string percent(double fraction);

// As study.csv, whose columns docs/study.md describes, and as a web page that needs no other file.
std::string to_csv(const std::vector<results>& parts);
std::string to_page(const std::vector<results>& parts);

}  // namespace study
