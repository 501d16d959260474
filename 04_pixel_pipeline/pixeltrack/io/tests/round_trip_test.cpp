// What is written is read back, and whatever the formats allow is accepted.
#include <algorithm>

#include "pixeltrack/io/event_writer.hpp"
#include "pixeltrack/io/tests/sample_data.hpp"
#include "testing/cms_data.hpp"

using namespace pixeltrack;
using namespace pixeltrack::sample_data;

namespace {

void copy_through_memory(const fs::path& from, const fs::path& to) {
    const auto all_events = read_events(from);
    write_conditions(to, read_conditions(from));
    write_events(to, all_events);
    write_expected_counts(to, read_expected_counts(from, all_events.size()));
}

bool same_bytes(const fs::path& a, const fs::path& b) {
    return os::read_file(a) == os::read_file(b);
}

bool same_cabling(const conditions& a, const conditions& b) {
    return a.cabling == b.cabling;
}

}  // namespace

TEST_CASE("a data set survives writing and reading") {
    const os::scratch_folder first;
    const os::scratch_folder second;
    write(first.path());
    CHECK(read_events(first.path()) == events());
    CHECK(read_expected_counts(first.path(), 2) == counts());
    CHECK(same_cabling(read_conditions(first.path()), detector()));

    copy_through_memory(first.path(), second.path());
    for (const char* name : file_names) {
        CAPTURE(name);
        CHECK(same_bytes(first / name, second / name));
    }
    CHECK(fs::file_size(first / "fedIds.bin") == 436);
    CHECK(fs::file_size(first / "cablingMap.bin") == 1'497'732);
    CHECK(fs::file_size(first / "gain.bin") == 3'112'436);
    CHECK(fs::file_size(first / "cpefast.bin") == 211'612);
    CHECK(fs::file_size(first / "beamspot.bin") == 44);
}

TEST_CASE("the CMS data sets are written back as they were read") {
    const fs::path original = testing::cms_data(GENERATE("data/event", "data/irregular"));
    const os::scratch_folder copy;
    copy_through_memory(original, copy.path());
    for (const std::string name : file_names) {
        CAPTURE(original, name);
        // Writers are free in what they put in the map's unused slots.
        if (name != "cablingMap.bin") CHECK(same_bytes(original / name, copy / name));
    }
    CHECK(same_cabling(read_conditions(original), read_conditions(copy.path())));
}

TEST_CASE("empty events, empty blocks and foreign FEDs are kept") {
    const std::vector<raw_event> odd{
        {}, {{{1301, {}}, {7, {1, 2}}, {0xFFFFFFFF, {3, 4, 5, 6}}, {1200, {0, 0}}}}, {}};
    const os::scratch_folder folder;
    write_events(folder.path(), odd);
    CHECK(read_events(folder.path()) == odd);
}

TEST_CASE("the counts may go on past the last event") {
    const os::scratch_folder folder;
    write_expected_counts(folder.path(), counts());
    CHECK(read_expected_counts(folder.path(), 1) == std::vector{counts()[0]});
}

TEST_CASE("padding and unused slots may hold anything") {
    const os::scratch_folder folder;
    write(folder.path());
    constexpr std::uint32_t junk = 0xDEADBEEF;
    const fs::path map = folder / "cablingMap.bin";

    const int unconnected = cabling_slot_of(1210, 1, 1);
    REQUIRE(detector().cabling[unconnected].module == no_module);
    patch(map, cabling_id_at(unconnected), junk);
    patch(map, cabling_chip_at(unconnected), junk);
    patch(map, 1'382'400 + unconnected, false);
    patch(map, 1'440'132 + unconnected, false);

    constexpr std::uint32_t highest_slot = cabling_slot_of(1338, links_per_fed, chips_per_link);
    patch(map, 1'440'000, highest_slot);
    for (const int slot : {0U, highest_slot + 1}) {
        patch(map, 4 * slot, junk);
        patch(map, cabling_module_at(slot), junk);
    }
    patch(map, 1'440'004, junk);
    patch(folder / "gain.bin", 0, junk);
    patch(folder / "gain.bin", gain_range_at(module_count), junk);
    patch(folder / "cpefast.bin", module_record_at(3) + 6, std::uint16_t{0xFFFF});

    CHECK(same_cabling(read_conditions(folder.path()), detector()));
}

TEST_CASE("flags, the order of the FEDs and the layout of the gain table are free") {
    conditions changed = detector();
    std::ranges::reverse(changed.feds);
    changed.cabling[1].faulty = true;
    changed.cabling[2].skipped = true;
    changed.gains.encoding.rows_per_cell = 54;
    changed.gains.cells.resize(2 * 3 * columns_per_module + 5);
    for (int module = 0; module < module_count; ++module) {
        changed.gains.ranges[module] = {module % 2 == 0 ? 3 * columns_per_module + 5U : 1U, 3};
    }
    const os::scratch_folder folder;
    write_conditions(folder.path(), changed);

    const conditions read = read_conditions(folder.path());
    CHECK(read.feds == changed.feds);
    CHECK(same_cabling(read, changed));
    for (const int module : {0, 1, module_count - 1}) {
        CHECK(read.gains.ranges[module].first_cell == changed.gains.ranges[module].first_cell);
        CHECK(read.gains.ranges[module].cells_per_column == 3);
    }
}

TEST_CASE("an abandoned writer leaves the old file, and nothing else") {
    const os::scratch_folder folder;
    write_events(folder.path(), events());
    event_writer(folder.path()).write(raw_event{});
    CHECK(read_events(folder.path()) == events());
    CHECK(std::distance(fs::directory_iterator(folder.path()), {}) == 1);
}
