#include "workbook/loop/student.hpp"

#include <algorithm>
#include <cstdlib>
#include <set>

#include "system/digest.hpp"
#include "system/files.hpp"
#include "workbook/grading/text.hpp"
#include "workbook/loop/releases.hpp"

namespace workbook {
namespace {

// The first line of a file of notes. Each other line is a key, a space and a value.
const std::string format_word = "format ";
const std::string format_line = format_word + "1";

bool names_a_format(const std::string& line) {
    return line.starts_with(format_word) && line != format_word &&
           line.find_first_not_of("0123456789", format_word.size()) == line.npos;
}

std::string digest_of(std::string_view text) {
    os::digest sum;
    sum.add(std::as_bytes(std::span(text)));
    return std::to_string(sum.value());
}

std::string fingerprint(const exercise& chosen, const std::string& source) {
    std::set<fs::path> graded_by;
    // In a workspace, the checker's folder is a link.
    for (const fs::directory_entry& each : fs::recursive_directory_iterator(
             chosen.folder, fs::directory_options::follow_directory_symlink)) {
        const fs::path& path = each.path();
        const bool is_checker = path.parent_path() == chosen.checker() && path.extension() != ".md";
        const bool is_header = path.extension() == ".hpp" || path.extension() == ".cuh";
        if (each.is_regular_file() && (is_checker || is_header)) graded_by.insert(path);
    }
    std::string all = source;
    for (const fs::path& path : graded_by) all += os::read_file(path);
    return digest_of(all);
}

// The first trial sets the work that is scored. The rest of its driver may be rewritten freely.
std::string best_key(const exercise& chosen) {
    const fs::path plain = chosen.checker() / "driver.cpp";
    const std::string driver =
        read_source(fs::exists(plain) ? plain : chosen.checker() / "driver.cu");
    const std::string trials =
        driver.substr(std::min(driver.find("driver::trials ="), driver.size()));
    return "best:" + digest_of(trials.substr(0, trials.find('}')));
}

}  // namespace

student::notes student::read_notes(const exercise& chosen) const {
    const fs::path path = notes_file(chosen);
    if (!fs::exists(path)) return {};
    const std::string text = grading::replaced(os::read_file(path), "\r", "");
    // A last line that has no end was cut short.
    const std::vector<std::string> lines = grading::lines_of(text.substr(0, text.rfind('\n') + 1));
    // Notes only save checking again, so damaged ones are dropped. A newer course's are not ours to
    // drop.
    if (lines.empty() || !names_a_format(lines[0])) return {};
    if (lines[0] != format_line) {
        throw bad_request(
            path.string() + " is in " + lines[0] + ", and this course reads " + format_line +
            ".\nUpdate the course, or delete that file: your own files are not affected.");
    }
    notes found;
    for (const std::string& line : std::span(lines).subspan(1)) {
        const std::size_t space = line.find(' ');
        if (space != line.npos) found[line.substr(0, space)] = line.substr(space + 1);
    }
    return found;
}

void student::write_note(const exercise& chosen, const std::string& key,
                         const std::string& value) const {
    notes all = read_notes(chosen);
    all[key] = value;
    std::string text = format_line + "\n";
    for (const auto& [each_key, each_value] : all)
        text.append(each_key).append(" ").append(each_value) += '\n';
    os::write_file(notes_file(chosen), text);
}

state student::state_of(const exercise& chosen) const {
    std::string source;
    try {
        source = read_source(file(chosen));
    } catch (const std::runtime_error&) {
        return state::not_yet;  // `make check` says what is the matter with the file
    }
    if (is_starter(chosen, source)) return state::not_started;
    const std::string verdict = read_notes(chosen)[fingerprint(chosen, source)];
    if (verdict == "pass") return state::solved;
    return verdict == "not_yet" ? state::not_yet : state::unchecked;
}

void student::record(const exercise& chosen, const std::string& source, bool has_passed) const {
    write_note(chosen, fingerprint(chosen, source), has_passed ? "pass" : "not_yet");
}

std::optional<grading::score> student::best_score(const exercise& chosen) const {
    notes all = read_notes(chosen);
    // A key that starts with "best-" names no trial. It counts until there is one that does, which
    // sorts after it.
    std::string key = best_key(chosen);
    for (const auto& each : all) {
        if (each.first.starts_with("best-")) key = each.first;
        if (each.first.starts_with("best:")) key = best_key(chosen);
    }
    return grading::score_in(all[key]);
}

void student::record_score(const exercise& chosen, const grading::score& figures) const {
    const grading::score before = best_score(chosen).value_or(figures);
    const grading::score best = {std::min(before.moved_bytes, figures.moved_bytes),
                                 std::min(before.modelled_ns, figures.modelled_ns)};
    write_note(chosen, best_key(chosen), to_text(best));
}

std::size_t student::take_hint(const exercise& chosen, std::size_t limit) const {
    const std::size_t before = std::strtoul(read_notes(chosen)["hints"].c_str(), nullptr, 10);
    const std::size_t seen = before < limit ? before + 1 : limit;
    write_note(chosen, "hints", std::to_string(seen));
    return seen;
}

fs::path student::reset(const exercise& chosen) const {
    const std::string starter = os::read_file(chosen.starter());
    const fs::path path = file(chosen);
    fs::path backup;
    if (fs::exists(path) && os::read_file(path) != starter) {
        for (int number = 1; backup.empty() || fs::exists(backup); ++number) {
            backup = path.string() + ".backup-" + std::to_string(number);
        }
        fs::copy_file(path, backup);
    }
    os::write_file(path, starter);
    write_note(chosen, "hints", "0");
    return backup;
}

}  // namespace workbook
