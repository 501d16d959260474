// pixeltrack as a user runs it.

#include "pixeltrack/tests/program.hpp"
#include "memory/variant.hpp"
#include "testing/cms_data.hpp"

using namespace pixeltrack;
using namespace pixeltrack::tests;

namespace {

std::string tables_in(const fs::path& folder) {
    std::string text;
    for (const char* table : {"counts", "digis", "hits", "tracks", "vertices", "errors"}) {
        const auto file = folder / (std::string(table) + ".csv");
        text += exists(file) ? os::read_file(file) : "absent\n";
    }
    return text;
}

}  // namespace

TEST_CASE("the CMS event, on cpu and in the simulator in every variant") {
    const auto data = testing::cms_data(GENERATE("data/event", "data/irregular"));
    CAPTURE(data);
    const os::scratch_folder dump;
    output_of(run("cpu", data, {"--validation", "--dump", dump.path()}));
    const auto verdict =
        os::run({testing::cms_data("compare-dump"), data / "expected", dump.path()});
    CHECK_THAT(verdict.output, ContainsSubstring("PASS: all 17 rules met"));

    // Up to the hits, there is no need of a tolerance.
    for (const char* table : {"digis.csv", "hits.csv", "errors.csv"}) {
        const bool expected = exists(data / "expected" / table);
        REQUIRE(exists(dump / table) == expected);
        if (expected)
            CHECK((os::read_file(dump / table) == os::read_file(data / "expected" / table)));
    }

    // The same bytes meet the same rules.
    for (const memory::variant each : memory::all_variants) {
        const std::string variant(memory::name(each));
        CAPTURE(variant);
        output_of(
            run("sim", data, {"--memory", variant, "--validation", "--dump", dump / variant}));
        CHECK((tables_in(dump / variant) == tables_in(dump.path())));
    }
}

TEST_CASE("the hundred benchmark events validate on cpu") {
    CHECK_THAT(output_of(run("cpu", testing::cms_data("data/bench"),
                             {"--validation", "--numberOfThreads", "0"})),
               ContainsSubstring("All 100 events passed validation"));
}

TEST_CASE("dumps and digests are the same on every back end, in any batches") {
    const small_data data;
    const auto results = [&](const std::string& backend, strings flags) {
        const os::scratch_folder dump;
        flags.insert(flags.end(), {"--validation", "--dump", dump / "new folder"});
        const std::string digest = digest_in(output_of(run(backend, data.path(), flags)));
        return digest + tables_in(dump / "new folder");
    };
    const std::string serial = results("cpu", {});
    CHECK_THAT(serial, ContainsSubstring("event,module,row,col,adc,charge,cluster\n0,") &&
                           !ContainsSubstring("absent"));
    CHECK((results("cpu", {"--numberOfThreads", "3", "--maxEvents", "10", "--warmupEvents", "2"}) ==
           serial));
    CHECK((results("sim", {"--batchSize", "2", "--numberOfThreads", "2", "--managed", "hits"}) ==
           serial));
}

TEST_CASE("the flags decide how many events run") {
    const small_data data;
    const auto output = [&](const strings& flags) {
        return output_of(run("cpu", data.path(), flags));
    };
    CHECK_THAT(output({}), ContainsSubstring("\nProcessed 3 events in "));
    CHECK_THAT(output({"--maxEvents", "7", "--warmupEvents", "5"}),
               ContainsSubstring("Processed 7 events"));
    CHECK_THAT(output({"--maxEvents", "010"}), ContainsSubstring("Processed 10 events"));
    CHECK_THAT(output({"--maxEvents", "0"}), ContainsSubstring("Processed 0 events"));
    CHECK_THAT(output({"--empty", "--maxEvents", "1000"}),
               ContainsSubstring("Processed 1000 events"));
    CHECK_THAT(output({"--runForMinutes", "0"}), ContainsSubstring("Processed 0 events"));
}

TEST_CASE("a wrong count fails validation, by event") {
    small_data data;
    ++data.counts[2].clusters;
    write_expected_counts(data.path(), data.counts);
    const auto result = run("cpu", data.path(), {"--validation"});
    CHECK(result.status == 1);
    CHECK_THAT(result.errors, StartsWith("pixeltrack: event 2 failed validation: "));
    CHECK_THAT(result.errors,
               ContainsSubstring("clusters, expected " + std::to_string(data.counts[2].clusters)));
    CHECK_THAT(result.output, !ContainsSubstring("passed validation"));
}

TEST_CASE("an absurd event is named, and the others are still dumped") {
    small_data data;
    data.events[1] = too_many_doublets();
    write_events(data.path(), data.events);
    const auto result = run("cpu", data.path(), {"--dump", data / "dump"});
    CHECK(result.status == 1);
    CHECK(result.errors ==
          "pixeltrack: event 1 was not processed: it has more than 33554432 doublets\n");
    CHECK_THAT(os::read_file(data / "dump/counts.csv"), ContainsSubstring("\n0,") &&
                                                            !ContainsSubstring("\n1,") &&
                                                            ContainsSubstring("\n2,"));
}

TEST_CASE("histograms count every event") {
    const small_data data;
    output_of(run("cpu", data.path(), {"--histogram"}, {.directory = data.path()}));
    CHECK_THAT(os::read_file(data / "histograms.csv"),
               ContainsSubstring("\nevent_modules,-inf,1500,3,1\n"));
}

TEST_CASE("mistakes are named") {
    const small_data data;
    const auto complaint = [&](const strings& flags) {
        const auto result = run("cpu", data.path(), flags);
        CHECK(result.status != 0);
        CHECK_THAT(result.output, !ContainsSubstring("Processed"));
        return result.errors;
    };
    CHECK_THAT(complaint({"--no-such-flag"}), ContainsSubstring("--no-such-flag"));
    CHECK_THAT(complaint({"--maxEvents", "ten"}), ContainsSubstring("--maxEvents"));
    CHECK_THAT(complaint({"--numberOfThreads", "-2"}), ContainsSubstring("--numberOfThreads"));
    CHECK_THAT(complaint({"--runForMinutes", "nan"}), ContainsSubstring("--runForMinutes"));
    CHECK_THAT(complaint({"--batchSize", "0"}), ContainsSubstring("--batchSize"));
    CHECK_THAT(complaint({"--memory", "unified"}), ContainsSubstring("prefetch_advise"));
    CHECK(run("cpu", data.path(), {"--memory", "unified"}).status == 2);
    CHECK_THAT(complaint({"--memory", "managed"}), ContainsSubstring("BACKEND=sim"));
    CHECK_THAT(complaint({"--managed", "tracks"}), ContainsSubstring("conditions"));
    CHECK_THAT(complaint({"--maxEvents", "1", "--runForMinutes", "1"}),
               ContainsSubstring("not both"));
    CHECK_THAT(complaint({"--empty", "--validation"}), ContainsSubstring("--empty"));
    CHECK_THAT(complaint({"--dump", data / "raw.bin/dump"}), ContainsSubstring("raw.bin/dump"));
    fs::remove(data / "gain.bin");
    CHECK_THAT(complaint({}), ContainsSubstring("gain.bin"));
}
