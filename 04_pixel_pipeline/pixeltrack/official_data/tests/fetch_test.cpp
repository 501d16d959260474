// No test here can reach the real address: the script has none of its own, and make gets a mock
// curl.

#include "official_data/tests/server.hpp"
#include "testing/testing.hpp"

namespace {

// A data set of two files, with its checksums and its archive.
struct sample : os::scratch_folder {
    sample() {
        for (int i = 0; i < 20'000; ++i) raw += std::to_string(i * i);
        os::write_file(path() / "set/raw.bin", raw);
        os::write_file(path() / "set/gain.bin", "gains");
        const os::process_options in_set{.directory = path() / "set"};
        os::write_file(checksums, os::run({"md5sum", "gain.bin", "raw.bin"}, in_set).output);
        pack();
    }

    void pack() {
        REQUIRE(os::run({"tar", "-czf", archive, "-C", path(), "set"}).status == 0);
        packed = os::read_file(archive);
    }

    os::process_result fetch(const std::string& url, const std::string& on_disk = "") const {
        const fs::path script =
            testing::root_folder() / "04_pixel_pipeline/pixeltrack/official_data/fetch.sh";
        return os::run({script, target, checksums, url, on_disk},
                       {.environment = {{"no_proxy", "*"}}});
    }

    bool is_installed() const {
        return os::read_file(target / "raw.bin") == raw &&
               os::read_file(target / "gain.bin") == "gains" && !fs::exists(work);
    }

    std::string raw;
    std::string packed;
    fs::path checksums = path() / "sums.md5";
    fs::path archive = path() / "it's a $set.tar.gz";
    fs::path target = path() / "my data";
    fs::path work = path() / "my data.download";
};

void check_refused(const os::process_result& result, const std::string& reason) {
    CHECK(result.status == 1);
    CHECK_THAT(result.errors, ContainsSubstring(reason));
}

TEST_CASE("a download survives cut connections, and sends no byte twice") {
    testing::require_program("curl");
    const sample data;
    server host(data.packed);
    host.bytes_per_connection = data.packed.size() / 3;
    REQUIRE(data.fetch(host.url()).status == 0);
    CHECK(data.is_installed());
    CHECK_THAT(data.fetch(host.url()).output, ContainsSubstring("already holds"));
    CHECK(host.sent_bytes == data.packed.size());
}

TEST_CASE("a download that stopped goes on the next time") {
    testing::require_program("curl");
    const sample data;
    server host(data.packed);
    host.bytes_per_connection = host.bytes_in_all = 1000;
    check_refused(data.fetch(host.url()), "stopped after 1000 bytes");
    CHECK_FALSE(fs::exists(data.target));
    host.bytes_per_connection = host.bytes_in_all = SIZE_MAX;

    SECTION("from where it was") {
        CHECK_THAT(data.fetch(host.url()).output, ContainsSubstring("from byte 1000"));
        CHECK(host.sent_bytes == data.packed.size());
    }
    SECTION("from the start, if the server has no ranges") {
        host.has_ranges = false;
        CHECK_THAT(data.fetch(host.url()).output, ContainsSubstring("cannot resume"));
    }
    SECTION("from the start, if the address has changed") {
        CHECK(data.fetch(host.url() + "?mirror").status == 0);
        CHECK(host.sent_bytes == 1000 + data.packed.size());
    }
    SECTION("even if all of it had arrived") {
        os::write_file(data.work / "archive.partial", data.packed);
        CHECK(data.fetch(host.url()).status == 0);
    }
    CHECK(data.is_installed());
}

TEST_CASE("a server that always hangs up and has no ranges is given up on") {
    testing::require_program("curl");
    const sample data;
    server host(data.packed);
    host.has_ranges = false;
    host.bytes_per_connection = 1000;
    check_refused(data.fetch(host.url()), "the download stopped");
}

TEST_CASE("a wrong archive installs nothing, and only a downloaded one is dropped") {
    testing::require_program("curl");
    sample data;
    std::string reason;
    SECTION("a changed file") {
        os::write_file(data / "set/gain.bin", "gainz");
        data.pack();
        reason = "gain.bin has the wrong checksum";
    }
    SECTION("a missing file") {
        fs::remove(data / "set/raw.bin");
        data.pack();
        reason = "raw.bin is missing";
    }
    SECTION("a web page") {
        os::write_file(data.archive, data.packed = "<html>" + std::string(2000, 'x'));
        reason = "not a tar archive";
    }
    const server host(data.packed);
    check_refused(data.fetch(host.url()), reason);
    CHECK_FALSE(fs::exists(data.work));
    check_refused(data.fetch(host.url(), data.archive), reason);
    CHECK(fs::exists(data.archive));
    CHECK_FALSE(fs::exists(data.target));
}

TEST_CASE("what is already there is never touched") {
    const sample data;
    const fs::path mine = data.work / "notes.txt";
    os::write_file(mine, "mine");
    check_refused(data.fetch("", data.archive), "is in the way");
    CHECK(fs::exists(mine));

    os::write_file(data.target / "raw.bin", "my events");
    check_refused(data.fetch("", data.archive), "left as it is");
    CHECK(os::read_file(data.target / "raw.bin") == "my events");
}

TEST_CASE("make data takes an archive on disk, and then downloads nothing") {
    const sample data;
    testing::write_script(data / "bin/curl", "echo 'curl was called' >&2; exit 6");
    const auto make_data = [&](const std::string& archive) {
        return os::run(
            {"make", "-C", testing::root_folder(), "data", "DATA=" + data.target.string(),
             "DATA_URL=", "DATA_CHECKSUMS=" + data.checksums.string(), "ARCHIVE=" + archive},
            {.environment = {{"MAKEFLAGS", std::nullopt},
                             {"PATH", (data / "bin:").string() + std::getenv("PATH")}}});
    };
    CHECK_THAT(make_data(data / "absent.tar.gz").errors, ContainsSubstring("is not a file"));
    CHECK(make_data(data.archive).errors.empty());
    CHECK(data.is_installed());
}

}  // namespace
