// generate-events and survey-events, as a user runs them.
#include <fmt/format.h>

#include <algorithm>
#include <map>

#include "pixeltrack/cpu/reconstruct.hpp"
#include "pixeltrack/generator/generator.hpp"
#include "pixeltrack/io/data_set.hpp"
#include "testing/testing.hpp"

using namespace pixeltrack;
using namespace pixeltrack::generator;

namespace {

const strings small_job{"--events", "5", "--pileup", "1.5", "--seed", "9"};

os::process_result generate(const fs::path& folder, strings flags = small_job,
                            const os::process_options& options = {}) {
    flags.insert(flags.begin(),
                 {testing::build_folder() / "bin/generate-events", "--output", folder});
    return os::run(flags, options);
}

// A hash of each file, by name.
std::map<std::string, std::size_t> contents(const fs::path& folder) {
    std::map<std::string, std::size_t> files;
    for (const auto& entry : fs::directory_iterator(folder)) {
        if (entry.is_directory()) continue;
        files[entry.path().filename()] = std::hash<std::string>{}(os::read_file(entry));
    }
    return files;
}

void check_refusal(const os::process_result& result, const std::string& cause) {
    CHECK(result.status != 0);
    CHECK_THAT(result.errors, ContainsSubstring(cause));
}

}  // namespace

TEST_CASE("a generated data set holds its events, their counts and their truth") {
    const os::scratch_folder scratch;
    const fs::path folder = scratch / "a new/folder";
    REQUIRE(generate(folder).status == 0);
    const conditions detector = read_conditions(folder);
    const auto events = read_events(folder);
    const auto counts = read_expected_counts(folder, 5);
    REQUIRE(events.size() == 5);

    const event_generator source;
    std::vector<event_truth> truths;
    for (std::size_t i = 0; i < events.size(); ++i) {
        const auto [raw, truth] = source.generate({1.5, 9}, i);
        CHECK((raw == events[i]));
        CHECK(counts_of(reconstruct(detector, events[i])) == counts[i]);
        truths.push_back(truth);
    }

    const auto check_table = [&](const char* name, const std::string& columns, auto rows,
                                 const std::string& last_row) {
        const std::string text = os::read_file(folder / name);
        std::ptrdiff_t line_count = 2;
        for (const event_truth& truth : truths) line_count += std::ssize(truth.*rows);
        CAPTURE(name, last_row);
        CHECK(text.starts_with("# pixeltrack truth, version 1\n" + columns + "\n"));
        CHECK(std::ranges::count(text, '\n') == line_count);
        CHECK(text.ends_with("\n4," + last_row + "\n"));
    };
    const auto& [vertices, particles, hits] = truths.back();
    const auto& [x, y, z] = vertices.back();
    check_table("true_vertices.csv", "event,vertex,x,y,z", &event_truth::vertices,
                fmt::format("{},{:f},{:f},{:f}", vertices.size() - 1, x, y, z));
    const true_particle& particle = particles.back();
    check_table("true_particles.csv", "event,particle,vertex,charge,pt,eta,phi",
                &event_truth::particles,
                fmt::format("{},{},{},{:f},{:f},{:f}", particles.size() - 1, particle.vertex,
                            particle.charge, particle.pt_gev, particle.eta, particle.phi));
    const true_hit& hit = hits.back();
    check_table("true_hits.csv", "event,particle,module,row,col,xl,yl", &event_truth::hits,
                fmt::format("{},{},{},{},{:f},{:f}", hit.particle, hit.module, hit.row, hit.column,
                            hit.local_x, hit.local_y));
}

TEST_CASE("the bytes do not depend on the number of threads") {
    const os::scratch_folder scratch;
    for (const char* threads : {"1", "4"}) {
        const strings flags{"--events", "12", "--pileup", "2", "--threads", threads};
        REQUIRE(generate(scratch / threads, flags).status == 0);
    }
    CHECK(contents(scratch / "1").size() == 13);
    CHECK(contents(scratch / "1") == contents(scratch / "4"));
}

TEST_CASE("a generated data set is replaced, and other files are left alone") {
    const os::scratch_folder folder;
    os::write_file(folder / "notes.txt", "mine");
    REQUIRE(generate(folder.path()).status == 0);
    fs::remove(folder / "gain.bin");
    REQUIRE(generate(folder.path(), {"--events", "1", "--pileup", "0"}).status == 0);
    CHECK(read_events(folder.path()).size() == 1);
    CHECK(fs::exists(folder / "gain.bin"));
    CHECK(os::read_file(folder / "notes.txt") == "mine");
}

TEST_CASE("nothing that was not generated is overwritten") {
    const os::scratch_folder folder;
    const bool into_generated_set = GENERATE(false, true);
    const std::string name = GENERATE("raw.bin", "cpefast.bin", "generated.txt");
    if (into_generated_set) REQUIRE(generate(folder.path()).status == 0);
    os::write_file(folder / name, "precious");
    const auto before = contents(folder.path());
    check_refusal(generate(folder.path()), name + " was not generated here");
    CHECK(contents(folder.path()) == before);
}

TEST_CASE("a killed run leaves the old data set whole, and the next run tidies up") {
    const os::scratch_folder folder;
    REQUIRE(generate(folder.path()).status == 0);
    const auto before = contents(folder.path());
    const auto killed =
        generate(folder.path(), {"--events", "1000000"}, {.time_limit = std::chrono::seconds(1)});
    REQUIRE(killed.timed_out);
    CHECK(contents(folder.path()) == before);

    REQUIRE(generate(folder.path()).status == 0);
    CHECK(std::distance(fs::directory_iterator(folder.path()), {}) == std::ssize(before));
}

TEST_CASE("a leading zero does not make a seed octal") {
    const os::scratch_folder folder;
    CHECK_THAT(generate(folder.path(), {"--events", "1", "--pileup", "0", "--seed", "010"}).output,
               ContainsSubstring("with seed 10 "));
}

TEST_CASE("a bad flag is named, and nothing is written") {
    const os::scratch_folder scratch;
    for (const strings& flags : std::vector<strings>{{"--events", "0"},
                                                     {"--events", "-3"},
                                                     {"--events", "2.5"},
                                                     {"--events", "many"},
                                                     {"--pileup", "nan"},
                                                     {"--pileup", "401"},
                                                     {"--seed", "4294967296"},
                                                     {"--threads", "0"},
                                                     {"--seed"},
                                                     {"--speed"}}) {
        check_refusal(generate(scratch / "out", flags), flags.front());
    }
    check_refusal(generate(""), "--output");
    CHECK(fs::is_empty(scratch.path()));

    os::write_file(scratch / "file", "mine");
    check_refusal(generate(scratch / "file"), "cannot create the folder");
}

TEST_CASE("survey-events prints its tables") {
    const auto result = testing::passed(
        os::run({testing::build_folder() / "bin/survey-events", "--events", "3", "--pileup", "5"}));
    CHECK_THAT(result.output, StartsWith("Measured on 3 generated events at pile-up 5,") &&
                                  ContainsSubstring("vertex z") && !ContainsSubstring("nan"));
}
