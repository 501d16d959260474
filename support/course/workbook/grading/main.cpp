// The main() of every exercise's test. It prints the body of a verdict, and exits with its grade.

#include <sys/time.h>
#include <unistd.h>

#include <catch2/catch_session.hpp>
#include <catch2/catch_test_case_info.hpp>
#include <catch2/reporters/catch_reporter_registrars.hpp>
#include <catch2/reporters/catch_reporter_streaming_base.hpp>
#include <csignal>
#include <cstdio>
#include <ostream>

#include "workbook/grading/grading.hpp"
#include "workbook/grading/program.hpp"

namespace {

using grading::grade;

// Until a test case has ended, nothing has been graded.
grade verdict = grade::cannot_run;

class verdict_reporter : public Catch::StreamingReporterBase {
public:
    using StreamingReporterBase::StreamingReporterBase;

    static std::string getDescription() { return "A line for each test case, for students"; }

    void assertionEnded(const Catch::AssertionStats& stats) override {
        const Catch::AssertionResult& result = stats.assertionResult;
        if (result.isOk() || has_failed_) return;
        has_failed_ = true;
        const std::string message(result.getMessage());
        const Catch::ResultWas::OfType kind = result.getResultType();
        if (kind == Catch::ResultWas::ExplicitFailure) {
            verdict = grade::not_yet;
            m_stream << grading::indented("FAIL  " + message, max_lines);
        } else if (kind == Catch::ResultWas::ExpressionFailed) {
            verdict = grade::not_yet;
            m_stream << "  FAIL  " << currentTestCaseInfo->name << "\n        expected  "
                     << result.getExpression() << "\n        observed  "
                     << result.getExpandedExpression() << "\n";
        } else {
            verdict = grade::cannot_run;
            m_stream << grading::indented(message, max_lines);
        }
    }

    void testCaseEnded(const Catch::TestCaseStats& stats) override {
        if (!has_failed_) {
            verdict = grade::pass;
            m_stream << "  ok    " << stats.testInfo->name << "\n" << std::flush;
        }
        StreamingReporterBase::testCaseEnded(stats);
    }

private:
    static constexpr std::size_t max_lines = 24;

    bool has_failed_ = false;
};

void give_up_on_trace(int /*signal*/) {
    constexpr std::string_view message =
        "  FAIL  the program did so much that the checker ran out of time\n"
        "  Look for a loop that launches, copies or prefetches a few elements at a time.\n";
    const bool is_written = write(STDOUT_FILENO, message.data(), message.size()) > 0;
    _exit(static_cast<int>(is_written ? grade::not_yet : grade::cannot_run));
}

// Counts this process's processor time alone. Each program that it runs has a limit of its own.
void limit_own_time() {
    std::signal(SIGPROF, give_up_on_trace);
    const itimerval once = {.it_interval = {}, .it_value = {grading::limit_s(), 0}};
    setitimer(ITIMER_PROF, &once, nullptr);
}

}  // namespace

void grading::require(bool holds, const finding& otherwise) {
    if (!holds) {
        FAIL(otherwise.headline + "\n      expected  " + otherwise.expected + "\n      observed  " +
             otherwise.observed + "\n" + otherwise.details);
    }
    SUCCEED();
}

CATCH_REGISTER_REPORTER("verdict", verdict_reporter)

int main() try {
    limit_own_time();
    const char* const arguments[] = {"test", "--reporter=verdict", "--order=decl", "--abort"};
    const int status = Catch::Session().run(static_cast<int>(std::size(arguments)), arguments);
    if (status != 0 && verdict == grade::pass) verdict = grade::cannot_run;
    if (verdict == grade::pass) std::fputs(grading::forgiven_notes().c_str(), stdout);
    return static_cast<int>(verdict);
} catch (const grading::cannot_run& error) {
    std::fputs(grading::indented(error.what()).c_str(), stdout);
    return static_cast<int>(grade::cannot_run);
}
