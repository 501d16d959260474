// Which tasks a study has, and how one is run.
#pragma once

#include <filesystem>
#include <optional>

#include "study/study.hpp"

namespace study {

// What the user may choose. Whatever is absent follows from the length and the back end.
struct choices {
    std::string backend = "sim";
    bool managed_on_gpu = true;
    bool paper_length = false;
    std::vector<std::string> variants = all_variants;
    std::vector<int> concurrency = {};
    std::optional<int> batch_size = {};
    std::optional<int> trials = {};
    std::optional<double> seconds = {};

    struct inputs {
        std::filesystem::path program = {};
        std::filesystem::path data = {};
        std::string data_name = {};  // for the page; by default the path
    };
    inputs gpu = {};
    inputs sim = {};
};

// Throws if a program or a data set that the plan needs is not there.
plan make_plan(const choices& chosen);

// A failure is an outcome too. What the program printed is added to `log`.
outcome run_task(const task& work, std::string& log);

// "prefetch for hits, 4 streams, batches of 32"
std::string description(const task& work);

}  // namespace study
