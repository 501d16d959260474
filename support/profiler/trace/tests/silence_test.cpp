// When a counter with no records means zero, and how the others are shown.

#include "trace/cupti/silence.hpp"

#include <map>

#include "testing/testing.hpp"
#include "trace/codec.hpp"
#include "trace/coverage.hpp"
#include "trace/schema.hpp"

using namespace trace;

namespace {

record moved(int from, int to, paging_cause cause) {
    return paging{.cause = cause,
                  .effect = paging_effect::migrate,
                  .from = from,
                  .to = to,
                  .size_bytes = 4096,
                  .transfers = 1};
}

// A run, with a letter for each record.
std::vector<record> run_of(const std::string& letters) {
    const std::map<char, record> by_letter = {
        {'m', allocation{.kind = memory_kind::managed}},
        {'d', allocation{.kind = memory_kind::device}},
        {'k', kernel{}},
        {'K', kernel{.device = 1}},
        {'=', copy{.from = cpu, .size_bytes = 8}},
        {'c', faults{.processor = cpu, .count = 1}},
        {'g', faults{.processor = 0, .count = 1}},
        {'>', moved(cpu, 0, paging_cause::fault)},
        {'<', moved(0, cpu, paging_cause::fault)},
        {')', moved(cpu, 0, paging_cause::prefetch)},
        {'(', moved(0, cpu, paging_cause::prefetch)},
        {'t', driver_event{.kind = driver_event_kind::thrashing}}};
    std::vector<record> records;
    for (const char each : letters) records.push_back(by_letter.at(each));
    return records;
}

header header_of(const std::string& letters) {
    header first = {.source = origin::measured};
    note_gaps(first, {}, run_of(letters));
    return first;
}

// The names of the counters, up to `last`, that are not believed.
std::string absent_in(const std::string& letters, counter last = counter::gpu_faults) {
    const coverage observed(header_of(letters));
    std::string names;
    for (int i = 0; i <= static_cast<int>(last); ++i) {
        if (!observed.has(counter{i}))
            names += (names.empty() ? "" : " ") + std::string(name_of(counter{i}));
    }
    return names;
}

std::string shown(const std::string& lines) {
    const os::scratch_folder folder;
    os::write_file(folder / "trace", lines + R"({"footer":{}})" + "\n");
    const os::process_result ended =
        os::run({testing::build_folder() / "bin/show-trace", folder / "trace"});
    return ended.output + ended.errors;
}

std::string shown_run(const std::string& letters) {
    std::string lines = encode(header_of(letters)) + "\n";
    for (const record& each : run_of(letters)) lines += encode(each) + "\n";
    return shown(lines);
}

}  // namespace

TEST_CASE("a zero that the other records explain is believed") {
    CHECK(absent_in("d=k=", counter::remote_maps).empty());  // no managed memory
    CHECK(absent_in("mckg>c<", counter::d2d_migrations).empty());
    CHECK(absent_in("mc)k(").empty());   // prefetched, so no GPU fault
    CHECK(absent_in("mkgkc<").empty());  // filled by a kernel, so nothing goes to the GPU
}

TEST_CASE("counters that are all silent are absent") {
    const std::string all = "h2d_migrations d2h_migrations cpu_faults gpu_faults";
    CHECK(absent_in("mk") == all);
    CHECK(absent_in("=k") == all);        // nothing says that there was no managed memory
    CHECK(absent_in("mckg>Kc<") == all);  // the second GPU was not counted
    CHECK_THAT(header_of("mk").note, ContainsSubstring("stayed silent"));
}

TEST_CASE("a counter that is silent among others is absent by itself") {
    CHECK(absent_in("mck>c<") == "gpu_faults");
    CHECK(absent_in("mkg><") == "cpu_faults");
    CHECK(absent_in("mckgc<") == "h2d_migrations");
    CHECK(absent_in("mckg>c") == "d2h_migrations");
    CHECK(absent_in("mc)k") == "d2h_migrations");
    CHECK(absent_in("m)k(") == "cpu_faults gpu_faults");
    CHECK(absent_in("mckgc") == "h2d_migrations d2h_migrations");
    CHECK(absent_in("mkg(") == "h2d_migrations cpu_faults");
    CHECK(absent_in("dk") == "copies");
    CHECK(absent_in("d=") == "kernels");
    CHECK(absent_in("mckg>tc<", counter::remote_maps) == "throttling remote_maps");
}

TEST_CASE("show-trace gives the reason in place of a zero") {
    CHECK_THAT(
        shown_run("mck>tc<"),
        ContainsSubstring("2 on the CPU, not counted on the GPU") &&
            ContainsSubstring("thrashing    1\n") &&
            ContainsSubstring(
                "GPU faults, throttling events and remote mappings were not counted: CUPTI"));
    CHECK_THAT(shown_run("mk"),
               ContainsSubstring("Migrations and faults were not counted: CUPTI") &&
                   !ContainsSubstring("on the CPU"));
    CHECK_THAT(shown_run("d=k"), ContainsSubstring("0 on the CPU, 0 on the GPU") &&
                                     !ContainsSubstring("not counted"));
}

TEST_CASE("a trace of version 1 opens, and lacks only what was not asked for then") {
    const std::string lines =
        R"({"header":{"has_paging":true,"note":"","platform":"T4","source":"measured","version":1}}
{"faults":{"count":5}}
)";
    CHECK_THAT(shown(lines), ContainsSubstring("0 on the CPU, 5 on the GPU") &&
                                 ContainsSubstring("thrashing    not counted"));
}
