#include <sstream>

#include "testing/nvcc.hpp"
#include "testing/testing.hpp"

namespace {

constexpr int success = 0;
constexpr int not_supported = 801;

std::string built(const std::string& name) {
    return testing::build_folder() / name;
}

void check_every_call(const std::string& probe, const std::optional<std::string>& managed,
                      int expected) {
    const auto result = os::run({built("gpu/guard/" + probe)}, {{{"MANAGED", managed}}});
    REQUIRE_THAT(result.output, ContainsSubstring("cudaMemAdvise"));
    std::istringstream lines(result.output);
    std::string call;
    for (int error = 0; lines >> call >> error;) {
        CAPTURE(call);
        CHECK(error == expected);
        CHECK((result.errors.find("refused " + call) != std::string::npos) == (error != success));
    }
}

// Links the program with a __managed__ variable as make would.
os::process_result link_managed_variable(const std::string& managed, const std::string& program) {
    return os::run(
        {testing::root_folder() / "support/libraries/guard/link.sh", testing::nvcc(),
         built("objects/gpu/support/libraries/guard/tests/managed_variable.cu.o"),
         built("objects/gpu/support/libraries/guard/managed_guard.cpp.o"), "-o", program},
        {{{"MANAGED", managed}}});
}

}  // namespace

TEST_CASE("MANAGED=off, or a slip for it, refuses every managed call") {
    testing::require_nvcc();
    check_every_call("probe_on_fake", GENERATE("off", "OFF", "0", "no"), not_supported);
}

TEST_CASE("the guard stands between a program and the real runtime") {
    testing::require_nvcc();
    check_every_call("probe", "off", not_supported);
    check_every_call("probe_per_thread", "off", not_supported);
}

TEST_CASE("otherwise the guard lets every call through") {
    testing::require_nvcc();
    check_every_call("probe_on_fake", "on", success);
    check_every_call("probe_on_fake", std::nullopt, success);
}

TEST_CASE("a __managed__ variable is refused when linked, and again when run") {
    testing::require_nvcc();
    const os::scratch_folder folder;
    const auto refused = link_managed_variable("off", folder / "program");
    CHECK(refused.status != 0);
    CHECK_THAT(refused.errors, ContainsSubstring("managed_variable.cu.o"));
    CHECK_FALSE(fs::exists(folder / "program"));

    REQUIRE(link_managed_variable("on", folder / "program").status == 0);
    const auto run = os::run({folder / "program"}, {{{"MANAGED", "off"}}});
    CHECK(run.status != 0);
    CHECK_THAT(run.errors, ContainsSubstring("refused a __managed__ variable"));
}
