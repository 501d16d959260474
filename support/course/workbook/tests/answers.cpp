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

std::string without_spaces(const std::string& text) {
    return squeezed(text).text;
}

std::string edited(const std::string& source, const std::string& passage,
                   const std::string& replacement) {
    const std::string gap = " ... ";
    const squeezed whole(source);
    const std::size_t gap_at = passage.find(gap);
    const std::string head = squeezed(passage.substr(0, gap_at)).text;
    const std::string tail =
        gap_at == passage.npos ? "" : squeezed(passage.substr(gap_at + gap.size())).text;

    const std::size_t first = whole.text.find(head);
    const std::size_t tail_at =
        first == head.npos ? first : whole.text.find(tail, first + head.size());
    if (tail_at == head.npos) throw std::runtime_error("this passage does not occur: " + passage);
    if (first != whole.text.rfind(head))
        throw std::runtime_error("this passage occurs more than once: " + passage);
    return source.substr(0, whole.places[first]) + replacement +
           source.substr(whole.places[tail_at + tail.size() - 1] + 1);
}

std::vector<answer> answers_to(const exercise& chosen) {
    const std::string solution = read_source(chosen.solution());
    std::vector<answer> answers = {{"solution", true, solution}};
    std::string passage;
    std::string replacement;
    const fs::path path = chosen.solution().parent_path() / "answers.txt";
    const auto apply_edit = [&] {
        answer& last = answers.back();
        try {
            if (!passage.empty()) last.source = edited(last.source, passage, replacement);
        } catch (const std::runtime_error& error) {
            throw std::runtime_error(path.string() + ", in [" + last.name + "]: " + error.what());
        }
        passage.clear();
        replacement.clear();
    };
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
        } else if (line.starts_with("because ") && answers.back().is_right) {
            answers.back().reason += line;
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
