// pixeltrack-plain is the application with the exercises' seven solutions for its steps.

#include "pixeltrack/tests/program.hpp"
#include "testing/cms_data.hpp"

using namespace pixeltrack;
using namespace pixeltrack::tests;

namespace {

std::string run_plain(const fs::path& data, strings command) {
    command.insert(command.begin(), {testing::build_folder() / "sim/pixeltrack-plain",
                                     "--validation", "--data", data});
    return output_of(os::run(command));
}

}  // namespace

TEST_CASE("the plain steps and the tuned ones give the same bytes") {
    const small_data data;
    const std::string tuned = digest_in(output_of(run("sim", data.path(), {"--validation"})));
    CHECK(digest_in(run_plain(data.path(), {"--batchSize", "2"})) == tuned);
    CHECK(digest_in(run_plain(data.path(), {"--memory", "prefetch_advise"})) == tuned);
}

TEST_CASE("the plain steps agree with the CMS benchmark") {
    const auto data = testing::cms_data(GENERATE("data/event", "data/irregular"));
    const os::scratch_folder dump;
    run_plain(data, {"--dump", dump.path()});
    CHECK_THAT(os::run({testing::cms_data("compare-dump"), data / "expected", dump.path()}).output,
               ContainsSubstring("PASS: all 17 rules met"));
}
