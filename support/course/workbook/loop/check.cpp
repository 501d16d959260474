#include "workbook/loop/check.hpp"

#include "system/files.hpp"
#include "system/process.hpp"
#include "workbook/grading/text.hpp"
#include "workbook/score/references.hpp"

namespace workbook {
namespace {

using grading::indented;

constexpr std::size_t max_compiler_lines = 12;

step check_in_simulator(const exercise& chosen, const builder& built) {
    if (const auto complaint = built.build(target::sim))
        return refusal("the file does not compile", *complaint);
    const reference_scores recorded = references_of(chosen).value_or(reference_scores{});
    const os::process_result result =
        os::run({built.part("test")},
                {.environment = {{grading::program_variable, built.program(target::sim)},
                                 {grading::source_variable, built.source()},
                                 {grading::checker_variable, chosen.checker()},
                                 {grading::compile_variable, built.part("sim.compile")},
                                 {grading::solution_variable, to_text(recorded.solution)}}});
    if (result.status > static_cast<int>(grade::not_yet)) {
        return {grade::cannot_run, result.output + indented(result.errors, max_compiler_lines)};
    }
    return {static_cast<grade>(result.status), built.tidied(result.output)};
}

// simcc accepts a few things that nvcc does not, such as printf without its header.
step check_with_nvcc(const builder& built, const check_options& options) {
    if (built.uses_stdpar())
        return {grade::pass, "  note  not compiled by nvcc, which has no -stdpar\n"};
    if (!options.use_nvcc || !built.has_nvcc()) {
        const std::string problem = grading::variable("WORKBOOK_NVCC_PROBLEM");
        return {
            grade::pass,
            "  note  not compiled by nvcc, which is stricter about what a kernel may contain\n" +
                (problem.empty() ? "" : "        " + problem + "\n")};
    }
    if (const auto complaint = built.confirm_with_nvcc())
        return refusal("the simulator accepts the file, but nvcc does not", *complaint);
    return {grade::pass, "  ok    nvcc compiles it\n"};
}

}  // namespace

step refusal(const std::string& headline, const std::string& complaint) {
    return {grade::not_yet, "  FAIL  " + headline + "\n" + indented(complaint, max_compiler_lines)};
}

verdict make_verdict(const exercise& chosen, grade given, const std::string& body) {
    if (given == grade::cannot_run) {
        return {given, "CANNOT RUN  " + chosen.name() + "\n" + body +
                           "  This is a problem with the machine, not with your file, which has no "
                           "verdict yet.\n"};
    }
    return {given, (given == grade::pass ? "PASS  " : "NOT YET  ") + chosen.name() +
                       " (simulated)\n" + body};
}

verdict check_source(const exercise& chosen, const source_files& files,
                     const check_options& options) {
    step sum = {grade::pass, ""};
    const auto add = [&](const step& next) { sum = {next.grade, sum.lines + next.lines}; };
    bool has_run = false;
    std::string picture;
    std::optional<grading::score> score;
    try {
        const os::scratch_folder scratch;
        const builder built(chosen, options.build, scratch.path(), files);
        add(check_in_simulator(chosen, built));
        has_run = fs::exists(built.program(target::sim));
        picture = grading::report_from(built.program(target::sim), driver::picture_suffix);
        score = grading::score_from(built.program(target::sim));
        if (sum.grade == grade::pass) add(check_with_nvcc(built, options));
        if (sum.grade == grade::pass && options.use_gpu) add(check_on_gpu(chosen, built));
    } catch (const std::runtime_error& error) {
        add({grade::cannot_run, indented(error.what())});
    }
    verdict given = make_verdict(chosen, sum.grade, sum.lines);
    given.has_run = has_run;
    given.picture = std::move(picture);
    given.score = score;
    return given;
}

}  // namespace workbook
