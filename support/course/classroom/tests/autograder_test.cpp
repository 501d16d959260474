// make autograder, against a mock of Gradescope's folders.

#include "classroom/tests/archives.hpp"
#include "classroom/tests/small_class.hpp"
#include "tasks/store.hpp"

using namespace classroom;

namespace {

void unzip(const fs::path& zip, const fs::path& folder) {
    archive* const reader = archive_read_new();
    archive_read_support_format_zip(reader);
    REQUIRE(archive_read_open_filename(reader, zip.c_str(), 4096) == ARCHIVE_OK);
    for (archive_entry* entry = nullptr; archive_read_next_header(reader, &entry) == ARCHIVE_OK;) {
        archive_entry_set_pathname(entry, (folder / archive_entry_pathname(entry)).c_str());
        CHECK(archive_read_extract(reader, entry, ARCHIVE_EXTRACT_PERM) == ARCHIVE_OK);
    }
    archive_read_free(reader);
}

}  // namespace

TEST_CASE("the autograder builds from its zip alone, and writes Gradescope's results", "[full]") {
    const std::string right = solution();
    // setup.sh would otherwise install programs on this machine.
    if (os::run(
            {"sh", "-c", "command -v micromamba && [ $(g++ -dumpversion | cut -d. -f1) -ge 12 ]"})
            .status != 0)
        SKIP("this needs micromamba, and g++ 12 under that name");
    REQUIRE(workbook::sandbox().make({"autograder", "EX=first_kernel,explicit_copies"}).status ==
            0);
    const os::scratch_folder home;
    unzip(workbook::enter_root() / "autograder.zip", home / "source");
    fs::copy_file(home / "source/run_autograder", home / "run_autograder");

    os::process_options container = {.directory = home.path()};
    for (const char* name : {"WORKBOOK_SITE", "WORKBOOK_HOME", "DEPS"})
        container.environment[name] = {};
    container.environment["NVCC"] = "no-nvcc";
    testing::passed(os::run({"bash", "source/setup.sh"}, container));
    CHECK_FALSE(fs::exists(home / "source/course/solutions"));

    const auto results = [&] {
        REQUIRE(os::run({home / "run_autograder"}, container).status == 0);
        return tasks::json::parse(os::read_file(home / "results/results.json"));
    };
    fs::create_directory(home / "submission");
    CHECK(results()["score"] == 0);

    os::write_file(home / "submission/hw/First_Kernel (1).cu", right);
    os::write_file(home / "submission/explicit_copies.cu", "<b>\xff");
    tasks::json found = results();
    CHECK(found["score"] == 1);
    CHECK(found["output_format"] == "text");
    REQUIRE(found["tests"].size() == 2);
    CHECK(found["tests"][0]["name"] == "first_kernel");
    CHECK(found["tests"][0]["status"] == "passed");
    CHECK(found["tests"][1]["score"] == 0);
    CHECK(found["tests"][1]["max_score"] == 1);
    CHECK_THAT(found["tests"][1]["output"], ContainsSubstring("does not compile"));
}
