#include "study/folder.hpp"

#include <nlohmann/json.hpp>

#include "system/files.hpp"

namespace study {

NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(task, backend, variant, managed, batch_size, streams, threads,
                                   trials, timed_events, expected_seconds, command)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(plan, methods, fingerprint, tasks)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(outcome, status, note, machine, digest, events_per_second,
                                   per_event)

namespace {

namespace fs = std::filesystem;
using nlohmann::json;

void write(const fs::path& file, json content) {
    content["format_version"] = format_version;
    os::write_file(file, content.dump(1, ' ', false, json::error_handler_t::replace) + "\n");
}

template <typename Content>
Content read(const fs::path& file) try {
    const json content = json::parse(os::read_file(file));
    if (content.at("format_version") != format_version) {
        throw std::runtime_error(file.string() + " is from another version. Type make study again");
    }
    return content.get<Content>();
} catch (const json::exception&) {
    throw std::runtime_error(file.string() + " is damaged. Type make study again");
}

}  // namespace

bool folder::can_continue(const plan& wanted, bool repeat_if_finished) const try {
    if (read_plan() != wanted) return false;
    for (std::size_t number = 1; number <= wanted.tasks.size(); ++number) {
        if (!is_done(number)) return true;
    }
    return !repeat_if_finished;
} catch (const std::runtime_error&) {
    return false;
}

fs::path folder::begin(const plan& wanted, bool repeat_if_finished) const {
    if (can_continue(wanted, repeat_if_finished)) return {};

    // A study can take days, so none is ever overwritten.
    fs::path earlier;
    if (fs::exists(path_ / "tasks") || fs::exists(csv_file()) || fs::exists(page_file())) {
        for (int number = 1; earlier.empty() || fs::exists(earlier); ++number) {
            earlier = path_ / "earlier" / std::to_string(number);
        }
        fs::create_directories(earlier);
        for (const fs::path& each : {path_ / "tasks", csv_file(), page_file(), plan_file()}) {
            if (fs::exists(each)) fs::rename(each, earlier / each.filename());
        }
    }
    write(plan_file(), wanted);
    return earlier;
}

plan folder::read_plan() const {
    if (!fs::exists(plan_file())) {
        throw std::runtime_error(path_.string() + " holds no study. Type make study-plan first");
    }
    return read<plan>(plan_file());
}

outcome folder::read_outcome(std::size_t number) const try {
    const fs::path file = task_file(number, ".json");
    return fs::exists(file) ? read<outcome>(file) : outcome{.note = "it has not run"};
} catch (const std::runtime_error& error) {
    return {.status = "failed", .note = error.what()};
}

void folder::write_outcome(std::size_t number, const outcome& result) const {
    write(task_file(number, ".json"), result);
}

}  // namespace study
