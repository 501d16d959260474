#include "workbook/loop/commands.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <thread>

#include "system/files.hpp"
#include "system/process.hpp"
#include "workbook/grading/text.hpp"
#include "workbook/loop/includes.hpp"
#include "workbook/loop/releases.hpp"
#include "workbook/score/references.hpp"

namespace workbook {
namespace {

using grading::indented;

// Checks a file and, if it is the student's own, keeps the verdict.
verdict judge(const request& asked, const exercise& chosen) {
    std::string source;
    source_files files;
    try {
        source = asked.source_for(chosen);
        files = with_own_headers(chosen, asked.file_for(chosen), source);
    } catch (const bad_request& error) {
        if (!asked.file.empty() && !fs::is_regular_file(asked.file)) throw;
        return make_verdict(chosen, grade::not_yet, indented("FAIL  " + std::string(error.what())));
    }
    verdict given = check_source(chosen, files, asked.options);
    if (!asked.file.empty()) {
        given.text =
            grading::replaced(given.text, chosen.file_name(), asked.file.filename().string());
    } else if (given.grade != grade::cannot_run) {
        asked.who.record(chosen, source, given.grade == grade::pass);
        if (given.grade == grade::pass && given.score) asked.who.record_score(chosen, *given.score);
    }
    return given;
}

// Somebody who has skipped ahead wants to go on from there, and comes back to the rest at the end.
std::optional<exercise> unsolved_after(const request& asked, const exercise& passed) {
    bool is_later = false;
    for (const exercise& each : find_exercises(asked.stage)) {
        const bool is_same_path = each.is_elective() == passed.is_elective();
        if (is_later && is_same_path && asked.who.state_of(each) != state::solved) return each;
        is_later |= each.folder == passed.folder;
    }
    return asked.first_unsolved();
}

void point_to(const request& asked, const std::optional<exercise>& next) {
    if (!next) {
        return fmt::print("Every exercise{} is solved.\n",
                          asked.stage.empty() ? "" : " of stage " + asked.stage);
    }
    const fs::path lesson = next->lesson();
    const std::vector<exercise> of_stage = find_exercises(next->stage());
    const bool opens_lesson =
        std::ranges::find(of_stage, lesson, &exercise::lesson)->folder == next->folder;
    fmt::print("Next: {}{}, in {}\n", next->is_elective() ? "the elective " : "", next->name(),
               next->page().string());
    if (opens_lesson) fmt::print("      First read its lesson, {}\n", lesson.string());
    if (opens_lesson && !asked.stage.empty() && !next->put_off_after().empty()) {
        fmt::print(
            "      It can wait until after stage {}, where make check at the root offers it\n",
            next->put_off_after());
    }
    if (const auto first = asked.first_unsolved(); first && first->folder != next->folder)
        fmt::print("      Name it with EX=, since `make check` alone takes {}\n", first->name());
}

void offer_picture(const request& asked, const exercise& chosen, const std::string& svg) {
    if (svg.empty()) return;
    const fs::path path = asked.options.build / "exercises" / chosen.name() / "display.svg";
    os::write_file(path, svg);
    fmt::print("See what your code found: open {} in a browser.\n", path.string());
}

void show_score(const request& asked, const exercise& chosen, const std::optional<score>& yours) {
    if (!yours || !is_scored(chosen)) return;
    const auto best = asked.file.empty() ? asked.who.best_score(chosen) : std::nullopt;
    fmt::print("\n{}", indented(score_table(chosen, *yours, best)));
}

// starter.txt looks just like the exercise, and is easily opened by mistake.
void mention_edited_starter(const request& asked, const exercise& chosen) {
    const fs::path own = asked.who.file(chosen);
    if (!fs::is_regular_file(own) || os::read_file(own) == os::read_file(chosen.starter())) return;
    if (fs::last_write_time(chosen.starter()) <= fs::last_write_time(own)) return;
    if (is_released_starter(chosen, read_source(chosen.starter()))) return;  // an update brought it
    fmt::print(
        "  note  checker/starter.txt has changed since you saved {0}. If that was you, take the\n"
        "        edit back: it is the copy that make reset restores, and only {0} is checked.\n",
        chosen.file_name());
}

grade check_and_tell(const request& asked, const exercise& chosen) {
    if (!asked.missing_gpu.empty()) {
        fmt::print(
            "CANNOT RUN  BACKEND=gpu, but {}\n"
            "  Your file has not been checked. On a cluster, this may be a login node.\n"
            "  Next: make check BACKEND=sim, or srun --gpus=1 make check\n",
            asked.missing_gpu);
        return grade::cannot_run;
    }
    const verdict given = judge(asked, chosen);
    fmt::print("{}", given.text);
    if (given.grade == grade::not_yet && asked.file.empty()) mention_edited_starter(asked, chosen);
    if (given.grade == grade::cannot_run) {
        fmt::print("  Next: make doctor\n");
    } else if (given.grade == grade::pass) {
        show_score(asked, chosen, given.score);
        fmt::print("\n{}\n", indented(read_source(chosen.checker() / "debrief.md")));
        offer_picture(asked, chosen, given.picture);
        if (asked.file.empty()) point_to(asked, unsolved_after(asked, chosen));
    } else if (!given.has_run) {
        fmt::print("  Next: mend that, and then make check EX={}\n", chosen.name());
    } else if (asked.file.empty() && asked.who.state_of(chosen) == state::not_started) {
        fmt::print("  Next: read {}, and edit {} beside it\n", chosen.page().string(),
                   chosen.file_name());
    } else {
        fmt::print("  Next: make hint EX={}\n", chosen.name());
    }
    return given.grade;
}

// Nothing while an editor is replacing the file.
std::optional<std::string> contents_of(const fs::path& path) {
    try {
        return os::read_file(path);
    } catch (const std::system_error&) {
        return std::nullopt;
    }
}

// Polling also works on a cluster's network file system, where notifications do not.
std::string await_change(const fs::path& path, const std::optional<std::string>& before) {
    fmt::print("Watching {}. Save it to check; Ctrl-C stops.\n\n", path.string());
    std::fflush(stdout);
    for (;; std::this_thread::sleep_for(std::chrono::milliseconds(200))) {
        if (const auto now = contents_of(path); now && now != before) return *now;
    }
}

}  // namespace

std::vector<exercise> request::listed() const {
    return exercise_name.empty() ? find_exercises(stage) : std::vector{chosen()};
}

std::optional<exercise> request::first_unsolved() const {
    const std::vector<exercise> all = find_exercises(stage);
    if (all.empty()) throw bad_request("Stage " + stage + " has no exercises.");
    for (const exercise& each : all) {
        if (who.state_of(each) != state::solved) return each;
    }
    return std::nullopt;
}

exercise request::chosen() const {
    if (!exercise_name.empty()) return exercise_named(exercise_name);
    if (!file.empty()) throw bad_request("Say which exercise FILE= answers, with EX=name.");
    if (const std::optional<exercise> first = first_unsolved()) return *first;
    throw bad_request("Every exercise is solved, so say which one you mean, with EX=name.");
}

fs::path request::file_for(const exercise& chosen) const {
    return file.empty() ? who.file(chosen) : file;
}

std::string request::source_for(const exercise& chosen) const {
    const fs::path path = file_for(chosen);
    if (fs::is_regular_file(path)) return read_source(path);
    throw bad_request("There is no file " + path.string() +
                      (file.empty()
                           ? ".\n`make reset EX=" + chosen.name() + "` brings the starter back."
                           : ".\nFILE= names a CUDA file, from the folder where you typed make."));
}

bool request::is_all_solved() const {
    return exercise_name.empty() && file.empty() && !first_unsolved();
}

std::vector<exercise> needed_by(const std::string& command, const request& asked) {
    if (command == "scores") return exercises_to_score(asked);
    if (command == "progress") {
        std::vector<exercise> changed = asked.listed();
        std::erase_if(changed, [&](const exercise& each) {
            return asked.who.state_of(each) != state::unchecked;
        });
        return changed;
    }
    // The command itself says what is the matter, with no need to wait for a build.
    if (!asked.missing_gpu.empty() || asked.is_all_solved()) return {};
    const exercise chosen = asked.chosen();
    return command == "watch" || fs::exists(asked.file_for(chosen)) ? std::vector{chosen}
                                                                    : std::vector<exercise>();
}

grade check(const request& asked) {
    if (!asked.is_all_solved()) return check_and_tell(asked, asked.chosen());
    point_to(asked, asked.first_unsolved());
    return grade::pass;
}

grade watch(const request& asked) {
    if (asked.is_all_solved()) return check(asked);
    const exercise chosen = asked.chosen();
    const fs::path path = asked.file_for(chosen);
    std::optional<std::string> checked = contents_of(path);
    // The verdict on an untouched starter would only push the last debrief off the screen.
    if (asked.has_moved_on && asked.who.state_of(chosen) == state::not_started)
        checked = await_change(path, checked);
    for (;; checked = await_change(path, checked)) {
        const grade given = check_and_tell(asked, chosen);
        if (given == grade::cannot_run) return given;
        fmt::print("\n");
        if (given == grade::pass && asked.exercise_name.empty())
            return asked.is_all_solved() ? grade::pass : grade::not_yet;
    }
}

grade show_progress(const request& asked) {
    const std::vector<exercise> all = asked.listed();
    request own_files = asked;
    own_files.file.clear();
    for (const exercise& each : all) {
        if (asked.who.state_of(each) != state::unchecked) continue;
        fmt::print("Checking {}, which has changed.\n", each.file_name());
        const verdict given = judge(own_files, each);
        if (given.grade == grade::cannot_run) fmt::print("{}", given.text);
    }
    int solved_count = 0;
    std::string heading;
    for (const exercise& each : all) {
        std::string own_heading =
            each.folder.parent_path().string() + (each.is_elective() ? ", electives" : "");
        if (const std::string later = each.put_off_after(); !later.empty())
            own_heading += fmt::format(", after stage {}: read {}", later, each.lesson().string());
        if (heading != own_heading) fmt::print("{}\n", heading = own_heading);
        constexpr const char* words[] = {"not started", "not checked", "not yet", "solved"};
        const state now = asked.who.state_of(each);
        solved_count += now == state::solved;
        fmt::print("  {:<20}{}\n", each.name(), words[static_cast<int>(now)]);
    }
    fmt::print("\n{} of {} solved.\n", solved_count, all.size());
    point_to(asked, asked.first_unsolved());
    return grade::pass;
}

grade show_hint(const request& asked) {
    const exercise chosen = asked.chosen();
    const std::vector<std::string> hints = hints_of(chosen);
    const std::size_t seen = asked.who.take_hint(chosen, hints.size());
    for (std::size_t i = 0; i < seen; ++i)
        fmt::print("Hint {} of {}: {}\n", i + 1, hints.size(), hints[i]);
    if (seen < hints.size()) {
        fmt::print("For another: make hint EX={}\n", chosen.name());
    } else if (fs::exists(chosen.solution())) {
        fmt::print("That was the last. Still stuck? make solution EX={}\n", chosen.name());
    }
    return grade::pass;
}

grade show_solution(const request& asked) {
    const exercise chosen = asked.chosen();
    if (!fs::exists(chosen.solution())) {
        throw bad_request("This copy of the course has no " + chosen.solution().string() +
                          ". Try: make hint EX=" + chosen.name());
    }
    const os::scratch_folder scratch;
    os::write_file(scratch / "yours", asked.source_for(chosen));
    os::write_file(scratch / "solution", read_source(chosen.solution()));
    const os::process_result result =
        os::run({"diff", "-u", "--label", asked.file_for(chosen), "--label", chosen.solution(),
                 scratch / "yours", scratch / "solution"});
    if (result.status > 1) throw grading::cannot_run("diff failed: " + result.errors);
    fmt::print("{}",
               result.status == 0 ? "Your file is the same as the solution.\n" : result.output);
    return grade::pass;
}

grade reset(const request& asked) {
    if (asked.exercise_name.empty())
        throw bad_request("Say which exercise to reset: make reset EX=name");
    if (!asked.file.empty())
        throw bad_request("make reset restores the exercise's own file. Leave out FILE=.");
    const exercise chosen = asked.chosen();
    mention_edited_starter(asked, chosen);
    const fs::path backup = asked.who.reset(chosen);
    fmt::print("{} is the starter again.\n", asked.who.file(chosen).string());
    if (!backup.empty()) fmt::print("Your version is kept in {}\n", backup.string());
    return grade::pass;
}

}  // namespace workbook
