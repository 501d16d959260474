#include "report/profile/plan.hpp"

#include <algorithm>
#include <charconv>
#include <sstream>
#include <stdexcept>

namespace report {
namespace {

namespace fs = std::filesystem;

int whole_number(const std::string& setting, const std::string& text) {
    int value = -1;
    const char* const end = text.data() + text.size();
    if (std::from_chars(text.data(), end, value).ptr == end && value >= 0 && value <= 1000)
        return value;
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

void write_plan(const fs::path& folder, std::span<const std::string> words) {
    for (const task& work : parse_tasks(words)) fs::remove(file_for(work, folder, ".run"));
    std::vector<std::string> texts = {fs::current_path()};
    texts.insert(texts.end(), words.begin(), words.end());
    profile_file.write(folder / "plan", texts);
}

plan read_plan(const fs::path& folder) {
    if (!fs::exists(folder / "plan")) {
        throw std::runtime_error(folder.string() +
                                 " holds no plan. Write one with make profile-plan");
    }
    const std::vector<std::string> texts = profile_file.read(folder / "plan");
    return {texts.front(), parse_tasks(std::span(texts).subspan(1))};
}

}  // namespace report
