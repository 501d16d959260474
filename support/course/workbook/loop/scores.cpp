// `make scores`: runs the starters and the solutions, and records what they cost.

#include <fmt/format.h>

#include "workbook/loop/commands.hpp"
#include "workbook/score/references.hpp"

namespace workbook {

std::vector<exercise> exercises_to_score(const request& asked) {
    if (!fs::is_directory("solutions"))
        throw bad_request("make scores runs the solutions, which this copy of the course lacks.");
    std::vector<exercise> all = asked.listed();
    std::erase_if(all,
                  [](const exercise& each) { return references_of(each) && !is_scored(each); });
    return all;
}

grade record_scores(const request& asked) {
    const check_options options = {.build = asked.options.build, .use_nvcc = false};
    const std::vector<exercise> all = exercises_to_score(asked);
    for (const exercise& each : all) {
        const verdict starter = check_source(each, read_source(each.starter()), options);
        const verdict solution = check_source(each, read_source(each.solution()), options);
        if (starter.grade == grade::cannot_run) throw grading::cannot_run(starter.text);
        if (solution.grade != grade::pass)
            throw bad_request(each.solution().string() + " does not pass:\n" + solution.text);
        record_references(each, {starter.score, solution.score});
        fmt::print("Scored {}\n", each.name());
        std::fflush(stdout);
    }
    if (all.empty()) fmt::print("Nothing to score: scores.txt says `none` of it.\n");
    return grade::pass;
}

}  // namespace workbook
