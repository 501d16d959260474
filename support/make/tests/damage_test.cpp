// Builds that are killed, that run at once, or that come from Windows.

#include "make/tests/small_tree.hpp"

using namespace testing;

namespace {

// A g++ that, once, cuts short what it has written for an output whose name holds `part`, and runs
// `command` at that moment. If it lives on, it writes the whole.
strings with_accident(const small_tree& tree, const std::string& part, const std::string& command) {
    tree.script("bin/c++", "part=" + part + R"(
        g++ "$@" || exit
        for word; do
            case $flag in -o | -MF) files="$files $word" ;; esac
            flag=$word
        done
        case $files in *$part*) mkdir happened 2>/dev/null || exit 0 ;; *) exit 0 ;; esac
        truncate --size 70 $files
        )" + command + "\nexec g++ \"$@\"");
    return {"answer", "CXX=c++", "CCACHE=", "JOBS=1"};
}

}  // namespace

TEST_CASE("a build that is killed at any step is finished by the next") {
    const small_tree tree;
    const std::string part = GENERATE("O2.hpp.gch", "demo.cpp.o", "bin/demo");
    CAPTURE(part);
    const strings command = with_accident(tree, part, "kill -KILL 0");
    tree.script("bin/alone", "exec setsid --wait make \"$@\"");
    const auto killed = tree.make(
        {"--eval", "killed: ; @MAKEFLAGS= alone answer JOBS=1", "killed", "CXX=c++", "CCACHE="});
    REQUIRE(killed.status != 0);
    REQUIRE(exists(tree / "happened"));
    CHECK_THAT(tree.make(command).output, EndsWith("The value is 1\n"));
}

TEST_CASE("an output that is empty is made again") {
    const small_tree tree;
    REQUIRE(tree.compiles({"answer"}));
    const fs::path file =
        tree / "build" /
        GENERATE("bin/demo", "precompiled/O2.hpp.gch", "objects/host/support/demo/demo.cpp.o",
                 "objects/host/support/demo/demo.cpp.d");
    CAPTURE(file);
    fs::resize_file(file, 0);
    CHECK_THAT(tree.make({"answer"}).output, EndsWith("The value is 1\n"));
    CHECK(file_size(file) > 0);
    CHECK(tree.make({"answer"}).output == "The value is 1\n");
}

TEST_CASE("a second make neither waits for the first nor meets its half-written files") {
    const small_tree tree;
    const std::string part = GENERATE("demo.cpp.o", "bin/demo");
    CAPTURE(part);
    const strings command = with_accident(tree, part, "MAKEFLAGS= make answer > second 2>&1");
    CHECK_THAT(tree.make(command).output, EndsWith("The value is 1\n"));
    CHECK_THAT(os::read_file(tree / "second"), ContainsSubstring("The value is 1\n"));
}

TEST_CASE("two makes install the libraries once") {
    const small_tree tree;
    fs::copy(root_folder() / "support/make/deps.sh", tree / "support/make/deps.sh",
             fs::copy_options::overwrite_existing);
    // The installer goes on until both makes have missed the library, or the second is waiting.
    tree.script("bin/c++", "! grep -q tbb || [ -e installed ] || { touch missed-$BUILD; false; }");
    tree.script("bin/flock", "touch missed-$BUILD; PATH=${PATH#*:} exec flock \"$@\"");
    tree.script("bin/micromamba",
                "echo >> installs\n"
                "until [ -e missed-one ] && [ -e missed-two ]; do sleep 0.1; done\n"
                "touch installed");
    tree.script("bin/both", "make deps BUILD=one CXX=c++ & make deps BUILD=two CXX=c++ && wait $!");
    CHECK(
        tree.make({"--eval", "help: both", "--eval", "both: ; @MAKEFLAGS= both", "help"}).status ==
        0);
    CHECK(os::read_file(tree / "installs") == "\n");
}

TEST_CASE("a clone made with core.autocrlf=true works") {
    require_program("git");
    const small_tree tree;
    fs::copy(root_folder() / ".gitattributes", tree.path());
    passed(os::run({"sh", "-c",
                    "git init -q && git add . && git -c core.autocrlf=true "
                    "checkout-index --all --prefix=clone/"},
                   {.directory = tree.path()}));
    CHECK_THAT(tree.make({"answer"}, "clone").output, EndsWith("The value is 1\n"));
}

TEST_CASE("scripts that have Windows line ends all the same get the remedy") {
    const small_tree tree;
    os::write_file(tree / "support/make/doctor.sh", "#!/usr/bin/env bash\r\n");
    CHECK_THAT(tree.complaint({"doctor"}), ContainsSubstring("Windows line ends. Mend them"));
}
