// Grades mutants of the solutions: all of them for `make mutate`, and otherwise a sample.

#include <fmt/format.h>
#include <oneapi/tbb/parallel_for_each.h>

#include <algorithm>
#include <catch2/catch_test_macros.hpp>
#include <cstdio>
#include <random>

#include "system/digest.hpp"
#include "workbook/loop/check.hpp"
#include "workbook/tests/answers.hpp"
#include "workbook/tests/mutants.hpp"
#include "workbook/tests/sandbox.hpp"

using namespace workbook;
using grading::variable;

namespace {

struct job {
    exercise chosen;
    mutant made;
    bool is_listed;  // as a right answer
    verdict result = {};

    std::string title() const { return chosen.name() + ", " + made.name; }
};

std::vector<job> jobs_for(const exercise& chosen) {
    std::map<std::string, std::string> unmatched;  // names, by their code
    for (const answer& each : answers_to(chosen)) {
        if (each.is_mutant()) unmatched[without_spaces(each.source)] = each.name;
    }
    std::vector<job> jobs;
    for (const mutant& each : mutants_of(read_source(chosen.solution())))
        jobs.push_back({chosen, each, unmatched.erase(without_spaces(each.source)) > 0});
    for (const auto& [code, name] : unmatched)
        FAIL_CHECK(chosen.name() + " [" + name + "] has a `because` line, but is not a mutant");
    return jobs;
}

std::vector<job> chosen_jobs() {
    enter_root();
    if (!fs::is_directory("solutions")) SKIP("this copy of the course has no solutions");
    const std::string name = variable("WORKBOOK_EX");
    std::vector<job> jobs;
    for (const exercise& each : name.empty() ? find_exercises(variable("WORKBOOK_MUTATED_STAGE"))
                                             : std::vector{exercise_named(name)}) {
        std::ranges::move(jobs_for(each), std::back_inserter(jobs));
    }
    return jobs;
}

// std::sample may choose differently in another library, but the generator's numbers are fixed.
std::vector<job> sample_of(std::vector<job> all) {
    constexpr std::size_t sample_size = 20;
    std::vector<job> sample;
    for (std::mt19937 dice(1); !all.empty() && sample.size() < sample_size;) {
        const auto next = all.begin() + dice() % all.size();
        sample.push_back(*next);
        all.erase(next);
    }
    return sample;
}

// Where the verdict on a mutant that was caught is kept.
fs::path record_of(const fs::path& build, const job& each) {
    os::digest sum;
    sum.add(std::as_bytes(std::span(each.made.source)));
    return build / "mutants" / fmt::format("{}-{:x}.txt", each.chosen.name(), sum.value());
}

void grade_all(std::vector<job>& jobs) {
    const std::size_t skipped_count = std::erase_if(
        jobs, [](const job& each) { return needs_cccl(each.made.source) && !has_cccl(); });
    const check_options options = {.build = enter_root(), .use_nvcc = false};
    tbb::parallel_for_each(jobs, [&](job& each) {
        each.result = check_source(each.chosen, each.made.source, options);
        const std::string account = each.title() + ":\n" + each.result.text;
        if (!variable("VERDICTS").empty()) std::puts(account.c_str());
        std::fflush(stdout);
        fs::remove(record_of(options.build, each));
        if (each.result.grade == grade::not_yet && each.result.has_run && !each.is_listed)
            os::write_file(record_of(options.build, each), account);
    });

    for (const job& each : jobs) {
        const std::string verdict = ":\n" + each.result.text;
        if (each.result.grade == grade::cannot_run || !each.result.has_run) {
            FAIL_CHECK(each.title() + ", could not be graded" + verdict);
        } else if (each.is_listed && each.result.grade != grade::pass) {
            FAIL_CHECK(each.title() + ", is listed as right, but fails" + verdict);
        } else if (!each.is_listed && each.result.grade == grade::pass) {
            FAIL_CHECK(each.title() + ", passes. Mend the checker, or add this to answers.txt:\n" +
                       "[right NAME]\nbecause REASON\n" + each.made.edit);
        } else {
            SUCCEED();
        }
    }
    std::printf("Graded %zu mutants, of which %td are listed as right answers.\n", jobs.size(),
                std::ranges::count(jobs, true, &job::is_listed));
    if (skipped_count != 0) SKIP(skipped_count << " more need CCCL, which is not installed");
}

}  // namespace

TEST_CASE("each kind of mistake is made once, and only in the marked regions' code") {
    const std::string solution = R"(
        __syncthreads();
        // BEGIN your code
        if (i < n) atomicAdd(&sums[f(i, j)], 1);  // not i < m, and no cudaFree(p);
        __syncthreads();
        step<<<blocks_for(a, b), 256, 0, stream>>>(std::vector<int>());
        for (auto p : all) check(cudaFree(p));
        check(cudaMemcpy(to, f(a, b), n * 4, kind));
        // END your code
        check(cudaDeviceSynchronize());
    )";
    std::string edits;
    for (const mutant& each : mutants_of(solution)) {
        edits += each.edit.substr(each.edit.find('\n') + 1);
        const std::string passage = each.edit.substr(2, each.edit.find('\n') - 2);
        const std::string lines =
            grading::replaced(each.edit.substr(passage.size() + 2), "\n+ ", "\n");
        CHECK(without_spaces(edited(solution, passage, lines)) == without_spaces(each.source));
    }
    CHECK(edits ==
          R"(+ if (i <= n) atomicAdd(&sums[f(i, j)], 1);  // not i < m, and no cudaFree(p);
+ if (i + 1 < n) atomicAdd(&sums[f(i, j)], 1);  // not i < m, and no cudaFree(p);
+ if (i < n) [](auto* at, auto x) { auto old = *at; *at = old + x; return old; }(&sums[f(i, j)], 1);  // not i < m, and no cudaFree(p);
+ if (i < n) atomicAdd(&sums[f(i, j)], 1);  // not i < m, and no cudaFree(p);
+ step<<<256, blocks_for(a, b), 0, stream>>>(std::vector<int>());
+ step<<<1, 256, 0, stream>>>(std::vector<int>());
+ step<<<blocks_for(a, b), 1, 0, stream>>>(std::vector<int>());
+ for (auto p : all) {}
+ check(cudaMemcpy(to, f(a, b), (n * 4) / 2, kind));
)");
}

TEST_CASE("no mutant passes, unless it is a right answer") {
    std::vector<job> jobs = chosen_jobs();
    const std::string wanted = variable("WORKBOOK_MUTANTS");
    if (wanted.empty()) jobs = sample_of(jobs);
    if (wanted == "survivors") {
        std::erase_if(jobs, [build = enter_root()](const job& each) {
            return !each.is_listed && fs::exists(record_of(build, each));
        });
    }
    grade_all(jobs);
}
