// An nvcc that is installed, but cannot compile.

#include "make/tests/small_tree.hpp"

using namespace testing;

namespace {

// It refuses g++ unless told not to, and counts what it is asked to compile.
void pretend_fussy_nvcc(const small_tree& tree) {
    tree.pretend_gpu("8.6");
    fs::rename(tree / "bin/nvcc", tree / "bin/willing");
    tree.script("bin/nvcc", R"(case "$*" in
        *-allow-unsupported-compiler*) ;;
        *" -c "*) echo >> attempts
            echo 'host_config.h:143:2: error: #error -- unsupported GNU version! `"$(' >&2
            exit 1 ;;
        esac
        exec willing "$@")");
}

const auto the_cause = ContainsSubstring("(unsupported GNU version!");

}  // namespace

TEST_CASE("an nvcc that cannot compile counts as absent, and is asked only once") {
    const small_tree tree;
    pretend_fussy_nvcc(tree);
    CHECK(tree.make({"help"}).status == 0);
    CHECK_FALSE(exists(tree / "attempts"));

    CHECK_THAT(tree.make({"show"}).output,
               ContainsSubstring("chose sim") && the_cause && ContainsSubstring("CXX="));
    CHECK_THAT(tree.complaint({"check-nvcc"}), ContainsSubstring("CANNOT RUN") && the_cause);
    CHECK_THAT(tree.make({"test"}).output, ContainsSubstring("Skipping") && the_cause);
    CHECK(os::read_file(tree / "attempts") == "\n");

    CHECK_THAT(tree.make({"show", "NVCCFLAGS=-allow-unsupported-compiler"}).output,
               EndsWith("chose gpu|86\n"));
    tree.pretend_gpu("8.6");
    CHECK_THAT(tree.make({"show"}).output, EndsWith("chose gpu|86\n"));
}

TEST_CASE("the doctor tries nvcc afresh, and does not call a broken one ready") {
    const small_tree tree;
    pretend_fussy_nvcc(tree);
    tree.script("bin/c++", "true");  // finds every library
    REQUIRE(tree.make({"show", "CXX=c++"}).status == 0);
    CHECK_THAT(tree.make({"doctor", "CXX=c++"}).output,
               ContainsSubstring("UNUSABLE nvcc") && the_cause && !ContainsSubstring("Ready"));
    CHECK(os::read_file(tree / "attempts") == "\n\n");
}
