#include "classroom/plan.hpp"

#include "system/files.hpp"
#include "tasks/fingerprint.hpp"

namespace classroom {

using tasks::json;

void to_json(json& stored, const mark& given) {
    stored = {{"result", word_for(given.result)}, {"text", given.text}};
    if (given.score) stored["score"] = to_text(given.score);
}

void from_json(const json& stored, mark& given) {
    given = {result_named(stored.at("result")), stored.at("text"),
             grading::score_in(stored.value("score", ""))};
}

void to_json(json& stored, const planned_exercise& planned) {
    stored = {{"folder", planned.folder},
              {"inputs", planned.inputs},
              {"fingerprint", planned.fingerprint},
              {"is_scored", planned.is_scored}};
}

void from_json(const json& stored, planned_exercise& planned) {
    planned = {stored.at("folder"), stored.at("inputs"), stored.at("fingerprint"),
               stored.value("is_scored", false)};
}

fs::path answer_folder(const tasks::store& home, const std::string& stored) {
    return home / "answers" / stored;
}

workbook::source_files read_answer(const fs::path& folder, const workbook::exercise& chosen) {
    workbook::source_files files = os::read_file(folder / chosen.file_name());
    for (const fs::directory_entry& each : fs::directory_iterator(folder)) {
        const std::string name = each.path().filename();
        if (name != chosen.file_name()) files.headers[name] = os::read_file(each);
    }
    return files;
}

std::string store_answer(const tasks::store& home, const workbook::exercise& chosen,
                         const workbook::source_files& files) {
    std::string all = files.source;
    for (const auto& [name, text] : files.headers) all.append(name).append(text);
    // A student could match another file's fingerprint on purpose, so the files are compared too.
    for (std::string name = chosen.name() + "-" + tasks::fingerprint_of_text(all);; name += "+") {
        const fs::path folder = answer_folder(home, name);
        if (!fs::exists(folder / chosen.file_name())) {
            fs::remove_all(folder);
            for (const auto& [header, text] : files.headers) os::write_file(folder / header, text);
            os::write_file(folder / chosen.file_name(), files.source);  // last: it marks the whole
        }
        if (read_answer(folder, chosen) == files) return name;
    }
}

}  // namespace classroom
