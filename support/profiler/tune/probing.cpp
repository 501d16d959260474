// Builds the program with a probe at every place, and again without whatever the compiler refuses.

#include <fmt/format.h>

#include <regex>
#include <set>
#include <sstream>

#include "tune/project.hpp"

namespace tune {
namespace {

constexpr int max_attempt_count = 4;

// A place's index and one of its expressions', or `whole_probe`.
using probe_part = std::pair<std::size_t, std::size_t>;
constexpr std::size_t whole_probe = 9999;

// Each part has a line of its own, which ends in its name, so that an error can be laid at it.
edits probes_without(const program& whole, const std::set<probe_part>& refused) {
    edits all;
    for (std::size_t index = 0; index < whole.places.size(); ++index) {
        const place& where = whole.places[index];
        const bool is_needed = !where.expressions.empty() || where.managed_size || where.is_hint;
        if (!is_needed || refused.contains({index, whole_probe})) continue;
        words& lines = all[index].lines;
        lines.push_back(fmt::format(
            "if (const cudasim::probe simtune_probe({0}U); simtune_probe) {{ /*probe {0} {1}*/",
            index, whole_probe));
        for (std::size_t i = 0; i < where.expressions.size(); ++i) {
            if (refused.contains({index, i})) continue;
            lines.push_back(fmt::format("cudasim::probe::see({1}, ({2})); /*probe {0} {1}*/", index,
                                        i, where.expressions[i].text));
        }
        lines.emplace_back("}");
    }
    return all;
}

std::string header_for(const program& whole) {
    std::string members;
    for (std::size_t i = 0; i < whole.members.size(); ++i)
        members += fmt::format(" X({}, {})", i, whole.members[i]);
    return fmt::format(
        "#ifdef __cplusplus\n#define CUDASIM_MEMBERS(X){}\n#include <cudasim/probes.h>\n#endif\n",
        members);
}

words lines_in(const std::string& text) {
    words lines;
    std::istringstream stream(text);
    for (std::string line; std::getline(stream, line);) lines.push_back(line);
    return lines;
}

// Of those lines of one copy that the compiler's messages name.
void note_refused(const std::string& errors, const std::string& file, const std::string& text,
                  std::set<probe_part>& refused) {
    static const std::regex name(R"(/\*probe (\d+) (\d+)\*/)");
    const words lines = lines_in(text);
    for (const std::string& message : lines_in(errors)) {
        if (!message.starts_with(file + ':')) continue;
        const std::size_t number = std::strtoul(message.c_str() + file.size() + 1, nullptr, 10);
        std::smatch found;
        if (number != 0 && number <= lines.size() &&
            std::regex_search(lines[number - 1], found, name))
            refused.emplace(std::stoul(found[1]), std::stoul(found[2]));
    }
}

}  // namespace

void build_with_probes(const project& work, const std::string& version) {
    const program& whole = work.program();
    const fs::path header = work.folder_of(version) / "probes.h";
    os::write_file(header, header_for(whole));
    std::set<probe_part> refused;
    for (int attempt = 1;; ++attempt) {
        const edits probes = probes_without(whole, refused);
        words texts;
        for (std::size_t i = 0; i < whole.files.size(); ++i)
            texts.push_back(edited_text(whole, i, probes));
        const os::process_result built = work.build(version, texts, {"-w", "-include", header});
        if (built.status == 0) return;

        const std::size_t known_count = refused.size();
        for (std::size_t i = 0; i < whole.files.size(); ++i) {
            note_refused(built.errors,
                         work.folder_of(version) / "source" / whole.files[i].copy_name, texts[i],
                         refused);
        }
        if (refused.size() == known_count || attempt == max_attempt_count) {
            throw std::runtime_error(
                "the program does not build once probes are put between its statements. A macro "
                "that hides a brace or a keyword can cause that. The compiler said:\n" +
                built.errors.substr(0, 2000));
        }
    }
}

}  // namespace tune
