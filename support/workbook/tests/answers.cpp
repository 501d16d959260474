#include "workbook/tests/answers.hpp"

#include <cctype>

#include "workbook/grading/text.hpp"

namespace workbook {
namespace {

// A text without its white space, and where each remaining character was.
struct squeezed {
    std::string text;
    std::vector<std::size_t> places;

    explicit squeezed(const std::string& original) {
        for (std::size_t i = 0; i < original.size(); ++i) {
            if (std::isspace(static_cast<unsigned char>(original[i]))) continue;
            text += original[i];
            places.push_back(i);
        }
    }
};

}  // namespace

std::string edited(const std::string& source, const std::string& passage,
                   const std::string& replacement) {
    const std::string gap = " ... ";
    const squeezed whole(source);
    const std::size_t gap_at = passage.find(gap);
    const std::string head = squeezed(passage.substr(0, gap_at)).text;
    const std::string tail =
        gap_at == passage.npos ? "" : squeezed(passage.substr(gap_at + gap.size())).text;

    const std::size_t first = whole.text.find(head);
    const bool is_unique = first != head.npos && first == whole.text.rfind(head);
    const std::size_t tail_at = is_unique ? whole.text.find(tail, first + head.size()) : head.npos;
    if (tail_at == head.npos)
        throw std::runtime_error("the source must hold this exactly once: " + passage);
    return source.substr(0, whole.places[first]) + replacement +
           source.substr(whole.places[tail_at + tail.size() - 1] + 1);
}

std::vector<answer> answers_to(const exercise& chosen) {
    const std::string solution = read_source(chosen.solution());
    std::vector<answer> answers = {{"solution", true, solution}};
    std::string passage;
    std::string replacement;
    const auto apply_edit = [&] {
        if (!passage.empty())
            answers.back().source = edited(answers.back().source, passage, replacement);
        passage.clear();
        replacement.clear();
    };
    const fs::path path = chosen.solution().parent_path() / "answers.txt";
    for (const std::string& line : grading::lines_of(read_source(path))) {
        if (line.starts_with("+ ")) {
            replacement += (replacement.empty() ? "" : "\n") + line.substr(2);
            continue;
        }
        apply_edit();
        if (line == "[starter]") {
            answers.push_back({"starter", false, read_source(chosen.starter())});
        } else if ((line.starts_with("[wrong ") || line.starts_with("[right ")) &&
                   line.ends_with(']')) {
            answers.push_back({line.substr(1, line.size() - 2), line[1] == 'r', solution});
        } else if (line.starts_with("expect ")) {
            answers.back().expected.push_back(line.substr(line.find(' ') + 1));
        } else if (line.starts_with("- ")) {
            passage = line.substr(2);
        } else if (!line.empty() && !line.starts_with('#')) {
            throw std::runtime_error(path.string() + " has a line that means nothing: " + line);
        }
    }
    apply_edit();
    return answers;
}

}  // namespace workbook
