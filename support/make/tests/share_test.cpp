// Students who share what one install has built.

#include "make/tests/small_tree.hpp"

using namespace testing;

namespace {

class classroom {
public:
    explicit classroom(bool has_workspace) : has_workspace_(has_workspace) {
        if (!has_workspace) return;
        REQUIRE(os::run({root_folder() / "support/cluster/workspace.sh", home_.path()},
                        {.directory = install.path()})
                    .status == 0);
    }

    // What the student's `make answer` prints. It must leave the install as it was.
    std::string answer(strings variables = {}) const {
        variables.emplace_back("answer");
        // Permissions do not hold root back, so make is told what they would say.
        if (!has_workspace_)
            variables.insert(variables.end(),
                             {"read_only=yes", "WORKBOOK_HOME=" + home_.path().string()});
        const std::string before = install_listing();
        const auto result = install.make(variables, has_workspace_ ? home_.path() : ".");
        CHECK(result.errors.empty());
        CHECK(install_listing() == before);
        return result.output;
    }

    void correct(const std::string& value) const {
        os::write_file(install / "support/demo/value.hpp", "constexpr int value = " + value + ";");
    }

    bool has_own_program() const { return !is_symlink(home_ / "build/bin/demo"); }

    const small_tree install;

private:
    std::string install_listing() const {
        return os::run({"find", install.path(), "-printf", "%p %T@\n"}).output;
    }

    bool has_workspace_;
    os::scratch_folder home_;
};

}  // namespace

TEST_CASE("a student builds only what the install lacks, and follows its corrections") {
    const classroom room(GENERATE(true, false));
    REQUIRE(room.install.compiles({"answer"}));
    CHECK(room.answer() == "The value is 1\n");

    room.correct("2");
    CHECK_THAT(room.answer(), EndsWith("The value is 2\n") && !ContainsSubstring("common.hpp"));
    CHECK(room.has_own_program());

    room.correct("3");
    REQUIRE(room.install.compiles({"answer"}));
    CHECK(room.answer() == "The value is 3\n");
    CHECK_FALSE(room.has_own_program());

    REQUIRE(room.install.make({"clean"}).status == 0);
    CHECK_THAT(room.answer(), EndsWith("The value is 3\n"));
}

TEST_CASE("a student whose compiler differs never gets the install's objects") {
    const classroom room(true);
    room.correct("VALUE");
    CHECK_THAT(room.answer({"CXXFLAGS=-DVALUE=7"}), EndsWith("The value is 7\n"));
    // These are newer than the student's.
    REQUIRE(room.install.compiles({"answer", "CXXFLAGS=-DVALUE=1"}));
    CHECK_THAT(room.answer({"CXXFLAGS=-DVALUE=7"}), EndsWith("The value is 7\n"));
    CHECK(room.answer({"CXXFLAGS=-DVALUE=7"}) == "The value is 7\n");
}
