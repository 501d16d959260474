// `make tune EX=`: has simtune explain which hints the student's file would gain from.

#include <fmt/format.h>

#include <algorithm>
#include <regex>

#include "system/files.hpp"
#include "system/process.hpp"
#include "workbook/grading/program.hpp"
#include "workbook/grading/text.hpp"
#include "workbook/loop/builder.hpp"
#include "workbook/loop/commands.hpp"
#include "workbook/loop/includes.hpp"

namespace workbook {

grade tune(const request& asked) {
    const exercise chosen = asked.chosen();
    const os::scratch_folder scratch;
    const builder built(chosen, asked.options.build, scratch.path(),
                        with_own_headers(chosen, asked.file_for(chosen), asked.source_for(chosen)));

    // simtune takes the words of both steps at once, as simcc would.
    std::vector<std::string> command = {asked.options.build / "bin/simtune", "--in-words",
                                        built.source(), "--leave", "."};
    for (const char* step : {"sim.compile", "sim.link"}) {
        const std::vector<std::string> words = grading::lines_of(os::read_file(built.part(step)));
        std::copy_if(words.begin() + 1, words.end(), std::back_inserter(command),
                     [](const std::string& each) { return each != "-c" && each != "OBJECT"; });
    }
    os::process_options options;
    for (const auto& [name, value] : grading::machine_of(chosen.checker()))
        options.environment[name] = value;
    options.environment[driver::first_trial_variable] = "1";

    const os::process_result result = os::run(command, options);
    const std::regex harness(R"(at arrays\.hpp:\d+)");
    const std::string text = built.tidied(result.output + result.errors);
    fmt::print("{}", std::regex_replace(text, harness, "in the checker"));
    if (result.status != 0) fmt::print("Next: make check EX={}\n", chosen.name());
    return result.status == 0 ? grade::pass : grade::not_yet;
}

}  // namespace workbook
