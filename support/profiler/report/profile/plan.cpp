#include "report/profile/plan.hpp"

#include <unistd.h>

#include <algorithm>
#include <set>
#include <sstream>
#include <stdexcept>

#include "tasks/fingerprint.hpp"
#include "text/parse.hpp"

namespace report {
namespace {

namespace fs = std::filesystem;

int whole_number(const std::string& setting, const std::string& text) {
    if (const auto value = text::number_in(text, 0, 1000)) return *value;
    throw std::invalid_argument(setting + " takes a whole number up to 1000, not '" + text + "'");
}

// False if `word` is not a setting, and so is the program.
bool apply_setting(task& work, const std::string& word) {
    const std::string name = word.substr(0, word.find('=') + 1);
    const std::string value = word.substr(name.size());
    if (name == "repeats=") {
        work.repeats = whole_number(name, value);
        if (work.repeats % 2 == 0)
            throw std::invalid_argument("repeats= must be odd, so that one run is the median");
    } else if (name == "slack=") {
        work.slack_percent = whole_number(name, value);
    } else if (name == "traced=") {
        auto& arguments = work.trace_arguments.emplace();
        std::istringstream words(value);
        for (std::string each; words >> each;) arguments.push_back(each);
    } else {
        return false;
    }
    return true;
}

}  // namespace

std::vector<task> parse_tasks(std::span<const std::string> words) {
    std::vector<task> tasks;
    for (auto start = words.begin(); start != words.end();) {
        const auto end = std::find(start + 1, words.end(), "--run");
        const std::span<const std::string> part(start, end);
        if (part[0] != "--run" || part.size() < 6) {
            throw std::invalid_argument("expected --run STAGE WORKLOAD VARIANT BACKEND PROGRAM");
        }
        if (part[4] != "sim" && part[4] != "gpu") {
            throw std::invalid_argument("'" + part[4] + "' is not a back end. Use sim or gpu");
        }
        task work = {part[1], part[2], part[3], part[4]};
        auto program = part.begin() + 5;
        while (program + 1 != part.end() && apply_setting(work, *program)) ++program;
        work.command.assign(program, part.end());
        tasks.push_back(work);
        start = end;
    }
    return tasks;
}

fs::path file_for(const task& work, const fs::path& folder, const std::string& extension) {
    return folder / work.backend / (work.workload + "." + work.variant + extension);
}

std::string fingerprint_of(std::span<const task> all) {
    std::set<std::string> programs;
    std::set<std::string> arguments;
    for (const task& work : all) {
        programs.insert(work.command.front());
        arguments.insert(work.command.begin() + 1, work.command.end());
    }
    std::set<std::string> parts;
    std::error_code no_path;
    for (const std::string& each : programs) {
        if (fs::is_regular_file(each, no_path)) parts.insert(tasks::fingerprint_of_file(each));
    }
    for (const std::string& each : arguments) {
        if (fs::is_directory(each, no_path)) parts.insert(tasks::fingerprint_of_data(each));
    }
    for (char** entry = environ; *entry != nullptr; ++entry) {
        for (const char* start :
             {"SIM_", "CUDA_VISIBLE_DEVICES=", "MANAGED=", "WORKBOOK_LAUNCH="}) {
            if (std::string_view(*entry).starts_with(start)) parts.insert(*entry);
        }
    }
    std::string joined;
    for (const std::string& each : parts) joined += each + "\n";
    return tasks::fingerprint_of_text(joined);
}

}  // namespace report
