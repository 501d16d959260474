// make submit, make gather and LAUNCH, against a real Slurm.

#include "cluster/tests/private_slurm.hpp"
#include "testing/nvcc.hpp"
#include "workbook/tests/known_files.hpp"

using namespace workbook;

namespace {

// The partition is not Slurm's default, so nothing runs unless the site file is heeded.
class cluster : public os::scratch_folder {
public:
    cluster() {
        os::write_file(path() / "site.mk",
                       std::string("PARTITION ?= ") + testing::private_slurm::partition + "\n");
    }
    ~cluster() { os::run({"scancel", "--partition", testing::private_slurm::partition}); }

    os::process_result make(strings command) const {
        command.insert(command.begin(), {"SITE=" + (path() / "site.mk").string(),
                                         "JOB_DIR=" + (path() / "jobs").string()});
        return user.make(command, {.time_limit = std::chrono::minutes(10)});
    }

    const sandbox user;

private:
    testing::private_slurm slurm_;
};

}  // namespace

TEST_CASE("a class is graded as a job array, and the task that failed is named and sent again") {
    const cluster site;
    const fs::path in = site / "handed in";
    os::write_file(in / "a/first_kernel.cu", solution());
    os::write_file(in / "b, é/first_kernel.cu", solution() + "// b\n");
    // It would pass, if a task were not confined.
    os::write_file(in / "c/first_kernel.cu",
                   "#include \"" + (in / "a/first_kernel.cu").string() + "\"\n");
    const auto gradebook = [&] { return os::read_file(site / "the grades/gradebook.csv"); };
    strings submit = {"submit", "EX=first_kernel", "SUBMISSIONS=" + in.string(),
                      "GRADES=" + (site / "the grades").string()};

    // The array is held, and one task is cancelled before it starts.
    submit.insert(submit.end(), {"WAIT=off", "SBATCH_FLAGS=--hold --comment='two words'"});
    REQUIRE_THAT(site.make(submit).output, ContainsSubstring("3 sim task(s)"));
    CHECK_THAT(site.make(submit).output, ContainsSubstring("still has 3 tasks in the queue"));
    std::string array = os::read_file(site / "jobs/grade/arrays");
    array.pop_back();
    REQUIRE(os::run({"scancel", array + "_2"}).status == 0);
    REQUIRE(os::run({"scontrol", "release", array + "_1," + array + "_3"}).status == 0);

    const os::process_result gathered = site.make({"gather", "WHAT=grade"});
    CHECK(gathered.status != 0);
    CHECK_THAT(gathered.output, ContainsSubstring("FAILED  task 2, b, é") &&
                                    ContainsSubstring("2 of 3 tasks passed") &&
                                    ContainsSubstring("make submit WHAT=grade TASKS=2\n"));
    CHECK_THAT(gradebook(), ContainsSubstring("\"a\",1,1,pass,1\n\"b, é\",0,1,not graded,1\n"
                                              "\"c\",0,1,not yet,1\n"));

    CHECK_THAT(site.make({"submit", "WHAT=grade", "TASKS=4"}).output, ContainsSubstring("1 to 3"));
    const os::process_result again = site.make({"submit", "WHAT=grade", "TASKS=failed"});
    CHECK(again.status == 0);
    CHECK_THAT(again.output,
               ContainsSubstring("1 sim task(s)") && ContainsSubstring("3 of 3 tasks"));
    CHECK_THAT(gradebook(), ContainsSubstring("\"a\",1,1,pass,1\n\"b, é\",1,1,pass,1\n"));

    // Only a late hand-in is sent. Its task must not work on a plan that has replaced its own.
    os::write_file(in / "d/first_kernel.cu", "late");
    REQUIRE_THAT(site.make(submit).output, ContainsSubstring("1 sim task(s)"));
    fs::rename(in / "d", in / "e");
    site.make({"grade-plan", submit[1], submit[2], submit[3]});
    CHECK_THAT(os::run({site / "jobs/grade/task.sh", "4"}).errors,
               ContainsSubstring("planned anew"));
    CHECK_THAT(site.make({"gather", "WHAT=grade"}).output, ContainsSubstring("planned anew"));
}

TEST_CASE("a profile is the same from a job array, with a task cancelled, as from srun") {
    const cluster site;
    const auto profile = [&](strings command) {
        command.insert(command.end(), {"STAGE=01", "VARIANTS=explicit,managed"});
        return site.make(command);
    };
    const auto results = [&] { return os::read_file(site.user.home() / "profile/results.csv"); };

    testing::passed(profile({"profile", "LAUNCH=srun --export=NONE"}));
    const std::string expected = results();
    CHECK_THAT(profile({"profile", "LAUNCH=srun --partition=none"}).output,
               ContainsSubstring("LAUNCH started nothing"));
    CHECK_THAT(profile({"submit", "PARTITION=none"}).output, ContainsSubstring("Slurm refused"));
    CHECK_THAT(profile({"submit", "SBATCH_FLAGS=--comment=it's"}).output,
               ContainsSubstring("A quote is not closed"));

    REQUIRE(profile({"submit", "WAIT=off", "SBATCH_FLAGS=--hold"}).status == 0);
    std::string array = os::read_file(site / "jobs/profile/arrays");
    array.pop_back();
    REQUIRE(os::run({"scancel", array + "_2"}).status == 0);
    REQUIRE(os::run({"scontrol", "release", array + "_1"}).status == 0);
    CHECK_THAT(site.make({"gather"}).output,
               ContainsSubstring("FAILED  task 2") && ContainsSubstring("did not finish"));
    CHECK(results() != expected);

    CHECK(site.make({"submit", "TASKS=2"}).status == 0);
    CHECK(results() == expected);
}

TEST_CASE("a study is gathered from a job array, and no finished task is ever overwritten") {
    const cluster site;
    const fs::path study = site / "the study";
    const auto submit = [&] {
        return testing::passed(
                   site.make({"submit", "WHAT=study", "VARIANTS=explicit",
                              "STUDY_FLAGS=--concurrency 1", "STUDY_DIR=" + study.string()}))
            .output;
    };
    CHECK_THAT(submit(), ContainsSubstring("2 sim task(s)"));
    CHECK_THAT(os::read_file(study / "study.csv"), ContainsSubstring("explicit"));

    fs::remove(study / "tasks/1.json");
    CHECK_THAT(submit(), ContainsSubstring("1 sim task(s)") && ContainsSubstring("2 of 2 tasks"));
    CHECK_THAT(submit(), ContainsSubstring("2 sim task(s)"));
    CHECK(fs::exists(study / "earlier/1/study.csv"));
}

TEST_CASE("a check builds for the GPU here, and runs that program behind LAUNCH") {
    testing::require_nvcc();
    const cluster site;
    // The node's nvidia-smi claims a GPU, and CUDA is then shown none, so no real one is ever used.
    const std::string here = site.path();
    testing::write_script(site / "nvidia-smi", "echo 9.0");
    testing::write_script(site / "node", "tail -n 1 $1 >> " + here + "/ran; PATH=" + here +
                                             ":$PATH CUDA_VISIBLE_DEVICES=99 $1");

    const os::process_result result =
        site.make({"check", "EX=first_kernel", "FILE=" + solution_file().string(), "BACKEND=gpu",
                   "MANAGED=off", "NVCC=" + testing::nvcc(), "LAUNCH=srun " + here + "/node"});
    CHECK_THAT(result.output,
               ContainsSubstring("CANNOT RUN") && ContainsSubstring("CUDA cannot start"));
    // A node does not see this machine's /tmp.
    CHECK_THAT(os::read_file(site / "ran"), ContainsSubstring("/launch/workbook-"));
}
