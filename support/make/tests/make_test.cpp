// The Makefiles, as a user meets them.

#include <algorithm>
#include <fstream>
#include <regex>

#include "make/tests/small_tree.hpp"

using namespace testing;

TEST_CASE("a changed header or flag rebuilds, and nothing else does") {
    const small_tree tree;
    CHECK(tree.compiles({"demo"}));
    CHECK_FALSE(tree.compiles({"demo"}));
    CHECK(tree.compiles({"demo", "CXXFLAGS=-DA='1'"}));
    CHECK_FALSE(tree.compiles({"demo", "CXXFLAGS=-DA='1'"}));
    CHECK(tree.compiles({"demo"}));
    CHECK(tree.compiles({"demo", "--what-if=support/demo/value.hpp"}));
    CHECK(tree.compiles({"demo", "--always-make"}));
}

TEST_CASE("an object's own flags rebuild it when they change") {
    const small_tree tree;
    const auto with_flags = [](const std::string& flags) {
        return strings{"demo", "--eval", "build/%/demo.cpp.o: private EXTRA_FLAGS := " + flags};
    };
    CHECK(tree.compiles(with_flags("-DA='\"a, b\"'")));
    CHECK_FALSE(tree.compiles(with_flags("-DA='\"a, b\"'")));
    CHECK(tree.compiles(with_flags("-DA=2")));
    CHECK(tree.compiles({"demo"}));
    CHECK_FALSE(tree.compiles({"demo"}));
}

TEST_CASE("a joined source is rebuilt when a part changes, comes or goes") {
    const small_tree tree;
    os::write_file(tree / "support/demo/left_out.cpp", "#error\n");
    os::write_file(tree / "support/demo/build.mk",
                   "demo: $(call host_objects,$(call joined,support/demo/*.cpp,left_out.cpp))\n");
    const auto compiles = [&](const strings& command) {
        return passed(tree.make(command)).output.find("demo/joined.cpp") != std::string::npos;
    };
    CHECK(compiles({"demo"}));
    CHECK_FALSE(compiles({"demo", "--what-if=support/demo/left_out.cpp"}));
    CHECK(compiles({"demo", "--what-if=support/demo/demo.cpp"}));
    os::write_file(tree / "support/demo/new.cpp", "int added;\n");
    CHECK(compiles({"demo"}));
    fs::remove(tree / "support/demo/new.cpp");
    CHECK(compiles({"demo"}));
    CHECK_FALSE(compiles({"demo"}));
}

TEST_CASE("a make within a make shares the jobs, without a warning") {
    const small_tree tree;
    const strings nested{"--eval", "outer: ; @$(MAKE) show", "outer", "JOBS=2"};
    CHECK(tree.make(nested).errors.empty());
    CHECK(tree.make({"-j3", "show", "JOBS=2"}, "01_basics").errors.empty());
}

TEST_CASE("help is short, and the rest is one step away") {
    const small_tree tree;
    os::write_file(tree / "support/more/build.mk",
                   "#: EX=name | which\n#: NEW=1 | novel\ncheck: ## grade\nnew: ## unheard of\n");
    CHECK_THAT(tree.make({"help"}).output, StartsWith("Doing the exercises\n  check ") &&
                                               ContainsSubstring("help-all") &&
                                               !ContainsSubstring("novel"));
    CHECK_THAT(tree.make({"help-all"}).output,
               ContainsSubstring("unheard of") && ContainsSubstring("novel"));
    const std::string real =
        os::run({"make", "help"}, {.directory = testing::root_folder()}).output;
    CHECK(std::ranges::count(real, '\n') < 45);
}

TEST_CASE("bad variables are refused by name") {
    const small_tree tree;
    CHECK_THAT(tree.complaint({"demo", "BACKEND=cuda"}),
               ContainsSubstring("BACKEND=cuda is not known"));
    CHECK_THAT(tree.complaint({"demo", "MANAGED=no"}), ContainsSubstring("on off"));
    CHECK_THAT(tree.complaint({"demo", "STAGE=5"}), ContainsSubstring("01 02 03 04"));
    CHECK_THAT(tree.complaint({"demo", "JOBS=many"}), ContainsSubstring("JOBS=many"));
    CHECK_THAT(tree.complaint({"demo", "VARIANT=managed"}), ContainsSubstring("mean VARIANTS"));
    CHECK_THAT(tree.complaint({"demo", "BUILD=my build"}), ContainsSubstring("no space"));
    tree.pretend_gpu("8.6");
    CHECK_THAT(tree.complaint({"check-nvcc", "CUDA_ARCH=61"}), ContainsSubstring("75 86"));
    CHECK_THAT(tree.complaint({"check-nvcc", "NVCC=none"}), ContainsSubstring("BACKEND=sim"));
}

TEST_CASE("a mistyped command gets what was probably meant") {
    const small_tree tree;
    CHECK_THAT(tree.complaint({"docter"}), ContainsSubstring("Did you mean make doctor?"));
    CHECK_THAT(tree.complaint({"it's"}), ContainsSubstring("no target 'it's'. make help"));
    CHECK_THAT(tree.complaint({"demo", "first_kernel", "exercises=first_kernel"}),
               ContainsSubstring("make demo EX=first_kernel"));
    CHECK_THAT(tree.complaint({"--eval", "broken: lost.cpp", "broken"}),
               ContainsSubstring("needs 'lost.cpp'"));
    CHECK_THAT(tree.make({"show", "STAGE=2"}).output, StartsWith("02|"));
}

TEST_CASE("auto takes a GPU only if it is usable, and says why not") {
    const small_tree tree;
    tree.pretend_gpu("8.6");
    CHECK_THAT(tree.make({"show"}).output, EndsWith("chose gpu|86\n"));
    CHECK_THAT(tree.make({"show", "CUDA_ARCH=75"}).output, EndsWith("chose gpu|75\n"));
    tree.pretend_gpu("");
    CHECK_THAT(tree.make({"show"}).output,
               EndsWith("chose sim: this machine has no NVIDIA driver or no GPU|75 80 90\n"));
    tree.pretend_gpu("6.1");
    CHECK_THAT(tree.make({"show"}).output, ContainsSubstring("sim: CUDA 13 cannot build for"));
    tree.pretend_gpu("8.6", "12.4");
    CHECK_THAT(tree.make({"show"}).output, ContainsSubstring("sim: the driver runs CUDA 12"));
}

TEST_CASE("CUPTI is found however nvcc is installed") {
    const small_tree tree;
    const auto found = [&] {
        return tree.make({"--eval", "where: ; @echo $(HAVE_CUPTI)", "where"}).output;
    };
    tree.script("cuda/bin/nvcc", "echo \"#$ _HERE_=" + (tree / "cuda/bin").string() + "\" >&2");
    tree.script("bin/nvcc", "exec " + (tree / "cuda/bin/nvcc").string());
    CHECK(found() == "\n");
    // NVIDIA's two layouts, conda's, and Debian's.
    for (const std::string folder : {"cuda/", "cuda/extras/CUPTI/", "cuda/targets/x86_64/", ""}) {
        const fs::path header = tree / (folder + "include/cupti.h");
        os::write_file(header, "");
        CHECK(found() == fs::canonical(header).string() + "\n");
        fs::remove(header);
    }
}

TEST_CASE("no two components set the same variable, since all share one make") {
    std::map<std::string, fs::path> owners;
    const std::regex assignment(R"(([\w.]+) *:?= .*)");
    for (const char* part :
         {"support", "01_basics", "02_managed", "03_prefetch_advise", "04_pixel_pipeline"}) {
        for (const fs::path& file :
             fs::recursive_directory_iterator(testing::root_folder() / part)) {
            // stage.mk is read by a make of its own.
            if (file.extension() != ".mk" || file.filename() == "stage.mk") continue;
            std::ifstream lines(file);
            std::smatch found;
            for (std::string line; std::getline(lines, line);) {
                if (!std::regex_match(line, found, assignment)) continue;
                INFO(line);
                CHECK(owners.try_emplace(found[1], file).first->second == file);
            }
        }
    }
}

TEST_CASE("a stage's folder hands its targets to the root") {
    const small_tree tree;
    CHECK_THAT(tree.make({"show", "DATA=../my events"}, "01_basics").output,
               ContainsSubstring("01|01_basics/../my events|"));
    CHECK_THAT(tree.make({"show", "DATA=/events"}, "01_basics").output,
               ContainsSubstring("01|/events|"));
}

TEST_CASE("clean removes only a folder that make created") {
    const small_tree tree;
    CHECK_THAT(tree.complaint({"clean", "BUILD=support"}), ContainsSubstring("stays"));
    REQUIRE(tree.compiles({"demo"}));
    CHECK(tree.make({"clean"}).status == 0);
    CHECK_FALSE(exists(tree / "build"));
}

TEST_CASE("missing libraries get the line that installs them") {
    const small_tree tree;
    // A compiler that finds everything but oneTBB, and a conda client that cannot help.
    tree.script("bin/c++", "! grep -q tbb");
    tree.script("bin/micromamba", "echo asked for \"$@\"; exit 1");
    fs::copy(testing::root_folder() / "support/make/deps.sh", tree / "support/make/deps.sh",
             fs::copy_options::overwrite_existing);
    CHECK_THAT(tree.complaint({"deps", "CXX=c++"}),
               ContainsSubstring("--channel conda-forge tbb-devel\n") &&
                   ContainsSubstring("sudo apt-get install libtbb-dev\n"));
    CHECK_THAT(tree.complaint({"deps", "CXX=none"}), ContainsSubstring("'none' is missing"));
}

TEST_CASE("a test program that dies counts as a failure") {
    const small_tree tree;
    tree.script("dies", "kill -SEGV $$");
    const auto result = os::run({tree / "support/make/run-tests.sh", "*", tree / "dies"});
    CHECK(result.status != 0);
    CHECK_THAT(result.output, EndsWith("\n0 passed, 1 failed\n"));
}

TEST_CASE("LAUNCH finds the GPU behind the prefix, once, and carries MANAGED=off there") {
    const small_tree tree;
    tree.pretend_gpu("8.6");
    fs::create_directory(tree / "node");
    fs::rename(tree / "bin/nvidia-smi", tree / "node/nvidia-smi");
    tree.pretend_gpu("");
    // Like ssh, it keeps neither the folder nor the environment.
    tree.script("bin/far",
                "echo >> trips; node=$PWD/node; cd /; exec env -i PATH=$node:/usr/bin:/bin $1");
    CHECK_THAT(tree.make({"show", "LAUNCH=far"}).output, EndsWith("chose gpu|86\n"));
    CHECK_THAT(tree.make({"show", "LAUNCH=far"}).output, EndsWith("chose gpu|86\n"));
    CHECK(os::read_file(tree / "trips") == "\n");
    CHECK_THAT(tree.make({"show"}).output, ContainsSubstring("chose sim"));

    CHECK(tree.make({"there", "LAUNCH=far", "MANAGED=off"}).output == "off Makefile\n");
    CHECK_THAT(tree.complaint({"there", "LAUNCH=false"}), ContainsSubstring("started nothing"));
    CHECK(tree.make({"clean"}).status == 0);
}

TEST_CASE("the site file gives defaults, and its modules are loaded first") {
    const small_tree tree;
    tree.pretend_gpu("");
    os::write_file(tree / "site.mk", "MODULES ?= gcc cuda\nCUDA_ARCH ?= $(FROM_MODULE)\n");
    os::write_file(tree / "modules/init/bash",
                   "module() { [[ $* == 'load gcc cuda' ]] && export FROM_MODULE=86; }\n");
    const std::string home = "MODULESHOME=" + (tree / "modules").string();
    CHECK_THAT(tree.make({"show", home, "DATA=my events"}).output,
               ContainsSubstring("|my events|") && EndsWith("|86\n"));
    CHECK_THAT(tree.make({"show", home, "CUDA_ARCH=75"}, "01_basics").output, EndsWith("|75\n"));
    CHECK_THAT(tree.complaint({"show", home, "MODULES=none"}), ContainsSubstring("module avail"));
    CHECK_THAT(tree.complaint({"show", "SITE=none.mk"}), ContainsSubstring("no file SITE=none.mk"));

    os::write_file(tree / "site.mk", "MANAGED = off   # the card is shared\r\nBUILD = out \r\n");
    CHECK_THAT(tree.make({"--eval", "value: ; @echo \"[$$MANAGED] $(BUILD)/\"", "value"}).output,
               EndsWith("[off] out/\n"));
}
