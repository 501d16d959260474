// The words of findings, for a page and for a terminal alike.
#pragma once

#include <filesystem>

#include "report/analysis/findings.hpp"

namespace report {

// Any less would be shown as zero.
inline constexpr double least_shown_seconds = 5e-8;

// How the medium shows a name from the program.
using name_style = std::string (*)(const std::string& name);

// Its texts hold nothing of the program's but names, which have been through a name_style.
struct worded_finding {
    struct line {
        std::size_t place = 0;
        double seconds = 0;  // 0 if unknown
        std::string text = {};
    };

    double seconds = 0;
    std::string headline = {};
    std::string comment = {};
    std::vector<line> lines = {};  // the costliest, and then any that stands for the rest
};

worded_finding put_into_words(const history& past, const std::vector<account>& accounts,
                              const finding& found, name_style style, std::size_t most_lines);

// For a terminal: the costliest findings of a trace, each with its costliest lines. Empty if
// nothing is amiss. `within` is as for history_of.
struct brevity {
    std::size_t most_findings = 3;
    std::size_t most_lines = 2;
};
std::string findings_text(const std::filesystem::path& trace, const std::string& within = "",
                          brevity limits = {});

// Texts from a program are cut, so that none can swell a report.
std::string cut(const std::string& text, std::size_t most_bytes = 80);
std::string processor_name(int processor);  // "the host", "the GPU", "GPU 1"

// "a, b and c", or "... and 7 more".
inline constexpr std::size_t most_listed = 4;
std::string listed(const std::vector<std::string>& items, std::size_t most_items = most_listed);

// For a terminal: `text` after `lead`, and on further lines below its own start.
std::string wrapped(const std::string& lead, const std::string& text);

}  // namespace report
