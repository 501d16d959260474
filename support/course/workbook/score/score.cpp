#include "workbook/score/score.hpp"

#include "system/files.hpp"
#include "text/parse.hpp"
#include "workbook/grading/observation.hpp"

namespace grading {
namespace {

std::filesystem::path score_file(const std::filesystem::path& program) {
    return program.string() + ".score";
}

}  // namespace

score score_of(const std::vector<observation>& seen) {
    score sum;
    for (const observation& each : seen) {
        if (each.trial != 0) continue;
        sum.moved_bytes += each.moved().size_bytes() + each.remote_bytes();
        sum.modelled_ns += each.modelled_ns;
    }
    return sum;
}

std::string to_text(const std::optional<score>& figures) {
    if (!figures) return "- -";
    return std::to_string(figures->moved_bytes) + " " + std::to_string(figures->modelled_ns);
}

std::optional<score> score_in(const std::string& text) {
    const std::size_t space = text.find(' ');
    if (space == text.npos) return std::nullopt;
    const auto bytes = text::number_in<std::uint64_t>(text.substr(0, space), 0, UINT64_MAX);
    const auto time = text::number_in<std::uint64_t>(text.substr(space + 1), 0, UINT64_MAX);
    return bytes && time ? std::optional(score{*bytes, *time}) : std::nullopt;
}

void keep_score(const std::filesystem::path& program, const score& figures) {
    os::write_file(score_file(program), to_text(figures));
}

std::optional<score> score_from(const std::filesystem::path& program) {
    if (!std::filesystem::is_regular_file(score_file(program))) return std::nullopt;
    return score_in(os::read_file(score_file(program)));
}

}  // namespace grading
