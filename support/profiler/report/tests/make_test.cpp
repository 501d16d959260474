// `make profile` as a user types it. The makefiles and the tool are real; the build folder is a
// scratch one whose programs are mocks, and so are nvidia-smi and nvcc.

#include <cstdlib>
#include <sstream>

#include "report/tests/mock.hpp"

namespace {

class machine {
public:
    explicit machine(bool has_gpu) {
        testing::write_script(folder / "path/nvidia-smi", has_gpu ? "echo 9.0" : "exit 9");
        testing::write_script(folder / "path/nvcc", "echo release 13.0; echo sm_90");
        mock::write_trace(folder / "mock.trace");

        os::write_file(kept("deps.mk"), "");
        os::write_file(kept("data/builtin/raw.bin"), "");
        fs::create_directories(build_ / "bin");
        fs::copy_file(testing::build_folder() / "bin/profile", kept("bin/profile"));
        for (const std::string name : {"scale_vector", "jacobi", "shared_table", "sparse_lookup",
                                       "acts_chain", "pixeltrack"}) {
            const std::string common = "printf '[%s]' \"$@\"; echo; echo Result digest: 1; ";
            testing::write_script(kept("sim/" + name), common + "cp ~/mock.trace \"$SIM_TRACE\"");
            testing::write_script(kept("gpu/" + name), common + "echo Time: 1 seconds");
        }
    }

    os::process_result profile(const strings& variables, const std::string& stage_folder = ".") {
        return make("profile", variables, stage_folder);
    }

    os::process_result make(const std::string& goal, const strings& variables,
                            const std::string& stage_folder = ".") {
        strings command = {"make", goal, "BUILD=" + build_.string(), "MAKE=make" + keep_flags_};
        std::istringstream flags(keep_flags_);
        for (std::string flag; flags >> flag;) command.push_back(flag);
        command.insert(command.end(), variables.begin(), variables.end());

        os::process_options options{.directory = testing::root_folder() / stage_folder};
        for (const char* name : {"MAKEFLAGS", "BACKEND", "MANAGED", "STAGE", "VARIANTS", "DATA",
                                 "NVCC", "CUDA_VISIBLE_DEVICES"}) {
            options.environment[name] = std::nullopt;
        }
        options.environment["HOME"] = folder.path();
        options.environment["PATH"] = (folder / "path").string() + ":" + std::getenv("PATH");
        return os::run(command, options);
    }

    // The first four cells of each row of results.csv.
    strings runs() const {
        strings found;
        std::istringstream lines(os::read_file(build_ / "profile/results.csv"));
        for (std::string line; std::getline(lines, line);) {
            if (!line.starts_with("stage,")) found.push_back(line.substr(0, line.find(",ok,")));
        }
        return found;
    }

    std::string log(const std::string& name) const {
        return os::read_file(build_ / "profile" / (name + ".log"));
    }

    bool ran_nothing() const { return !fs::exists(build_ / "profile"); }

    os::scratch_folder folder;

private:
    // A file in the build folder that make is told to take as it is.
    fs::path kept(const std::string& name) {
        keep_flags_ += " --old-file=" + (build_ / name).string();
        return build_ / name;
    }

    fs::path build_ = folder / "build";
    std::string keep_flags_;
};

}  // namespace

TEST_CASE("with no GPU, every variant of every stage runs in the simulator") {
    machine laptop(false);
    const auto result = testing::passed(laptop.profile({}));
    CHECK_THAT(result.output, ContainsSubstring("BACKEND=auto chose sim: this machine has no"));
    const strings runs = laptop.runs();
    REQUIRE(runs.size() >= 25);
    CHECK(runs.front() == "01,scale_vector,explicit,sim");
    CHECK(runs.back() == "04,pixeltrack,prefetch_advise,sim");
    CHECK_THAT(laptop.log("sim/pixeltrack.advise"),
               ContainsSubstring("[--memory][advise]") && ContainsSubstring("data/builtin]") &&
                   ContainsSubstring("[--validation]") && ContainsSubstring("[--maxEvents][2]"));
}

TEST_CASE("a stage's folder and VARIANTS narrow the profile") {
    machine laptop(false);
    REQUIRE(laptop.profile({"VARIANTS=advise,explicit,advise"}, "02_managed").status == 0);
    CHECK(laptop.runs() == strings{"02,jacobi,explicit,sim", "02,jacobi,advise,sim"});
}

TEST_CASE("a GPU is used unless something says otherwise") {
    machine node(true);
    const auto run = [&](strings variables) {
        variables.insert(variables.end(), {"STAGE=02", "VARIANTS=explicit,prefetch"});
        return testing::passed(node.profile(variables)).output;
    };

    CHECK_THAT(run({}), ContainsSubstring("BACKEND=auto chose gpu"));
    CHECK(node.runs() == strings{"02,jacobi,explicit,gpu", "02,jacobi,prefetch,gpu"});

    run({"BACKEND=sim"});
    CHECK(node.runs() == strings{"02,jacobi,explicit,sim", "02,jacobi,prefetch,sim"});

    CHECK_THAT(run({"BACKEND=gpu", "MANAGED=off"}),
               ContainsSubstring("MANAGED=off: the managed variants run in the simulator"));
    CHECK(node.runs() == strings{"02,jacobi,explicit,gpu", "02,jacobi,prefetch,sim"});
}

TEST_CASE("DATA stays text") {
    machine laptop(false);
    const std::string name = "it's \"my\"  data; $HOME #1, (50%) `true`";
    const std::string path = laptop.folder / name;
    os::write_file(path + "/raw.bin", "");

    for (const std::string& spelling : {path, "~/" + name}) {
        for (const std::string stage_folder : {".", "04_pixel_pipeline"}) {
            const auto result =
                laptop.profile({"STAGE=04", "VARIANTS=managed", "DATA=" + spelling}, stage_folder);
            CAPTURE(spelling, stage_folder, result.errors);
            REQUIRE(result.status == 0);
            CHECK_THAT(laptop.log("sim/pixeltrack.managed"), ContainsSubstring("[" + path + "]"));
        }
    }
}

TEST_CASE("a mistake is refused by name, before anything runs") {
    machine laptop(false);
    const std::vector<std::pair<strings, std::string>> mistakes = {
        {{"BACKEND=gpu"}, "CANNOT RUN  BACKEND=gpu, but this machine has no NVIDIA driver"},
        {{"BACKEND=cpu"}, "BACKEND=cpu has no GPU memory to profile"},
        {{"STAGE=5"}, "STAGE=5 is not known"},
        {{"VARIANTS=managed,pinned"}, "VARIANTS=managed,pinned is not known"},
        {{"VARIANTS=,"}, "VARIANTS=, is not known"},
        {{"VARIANTS=%"}, "VARIANTS=% is not known"},
        {{"DATA=no such folder"}, "DATA=no such folder is not a folder"},
        {{"DATA=support"}, "DATA=support holds no raw.bin"},
        {{"STAGE=01", "DATA=support"}, "Only stage 04 reads DATA"}};
    for (const auto& [variables, message] : mistakes) {
        const auto result = laptop.profile(variables);
        CHECK(result.status != 0);
        CHECK_THAT(result.errors, ContainsSubstring(message));
        CHECK(laptop.ran_nothing());
    }
}

TEST_CASE("a plan is not taken for the profile of one exercise") {
    CHECK_THAT(machine(false).make("profile-plan", {"EX=first_kernel"}).errors,
               ContainsSubstring("make profile EX=first_kernel"));
}

TEST_CASE("a failed run fails the make") {
    machine laptop(false);
    testing::write_script(laptop.folder / "build/sim/jacobi", "exit 1");
    const auto result = laptop.profile({"VARIANTS=managed"});
    CHECK(result.status != 0);
    CHECK_THAT(result.output, ContainsSubstring("FAILED  jacobi managed on sim"));
}

TEST_CASE("where the toolkit has CUPTI, a GPU's runs are traced, and can be compared") {
    machine node(true);
    os::write_file(node.folder / "include/cupti.h", "");
    REQUIRE(node.profile({"STAGE=02", "VARIANTS=explicit"}).status == 0);
    CHECK_THAT(node.log("gpu/jacobi.explicit"),
               ContainsSubstring("[--trials][5][--warmup][0][--trials][1]"));

    // The mock leaves no trace, which must not pass for agreement.
    const auto result = node.make("compare-counts", {"STAGE=04"});
    CHECK(result.status != 0);
    CHECK_THAT(result.output, ContainsSubstring("NOT COMPARED"));
    CHECK_THAT(node.log("compare/gpu/pixeltrack.explicit"), ContainsSubstring("[--maxEvents][2]"));
}

TEST_CASE("NVIDIA's tools get their flags, and under MANAGED=off only explicit") {
    machine node(true);
    testing::write_script(node.folder / "path/nsys", "echo \"$@\"");
    testing::write_script(node.folder / "path/compute-sanitizer", "echo \"$@\"; exit 1");

    REQUIRE(node.make("nsys", {"STAGE=02"}).status == 0);
    CHECK_THAT(node.log("nsys/jacobi.advise"),
               ContainsSubstring("--cuda-um-gpu-page-faults=true") &&
                   ContainsSubstring("gpu/jacobi --memory advise"));

    const auto result = node.make("sanitize", {"STAGE=02", "MANAGED=off", "CHECK=racecheck"});
    CHECK(result.status != 0);
    CHECK_THAT(result.output, ContainsSubstring("FAILED  jacobi.explicit") &&
                                  ContainsSubstring("--tool racecheck --error-exitcode 1") &&
                                  ContainsSubstring("0 of 1 runs"));

    CHECK_THAT(machine(false).make("nsys", {}).errors,
               ContainsSubstring("CANNOT RUN  make nsys needs a GPU"));
}
