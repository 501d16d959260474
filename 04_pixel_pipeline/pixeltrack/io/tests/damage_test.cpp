// Each kind of damage is refused, with the file, the offset and the cause.
#include <cmath>

#include "pixeltrack/io/tests/sample_data.hpp"

using namespace pixeltrack;
using namespace pixeltrack::sample_data;

namespace {

std::string refusal_of(const fs::path& folder) {
    try {
        read_conditions(folder);
        read_expected_counts(folder, read_events(folder).size());
    } catch (const data_error& error) {
        return error.what();
    }
    return "accepted";
}

// Each check starts from a sound data set.
class damage {
public:
    damage() { write(folder_.path()); }

protected:
    std::string bytes_of(const char* name) const { return os::read_file(folder_ / name); }

    std::string refusal_with(const char* name, const std::string& bytes) const {
        const std::string sound = bytes_of(name);
        os::write_file(folder_ / name, bytes);
        std::string message = refusal_of(folder_.path());
        os::write_file(folder_ / name, sound);
        return message;
    }

    // The message must point at the changed bytes, unless `blamed_offset` says otherwise.
    template <typename T>
    void check_patch(const char* name, std::size_t offset, T value, const char* cause,
                     std::size_t blamed_offset = 0) const {
        std::string bytes = bytes_of(name);
        bytes.replace(offset, sizeof value, reinterpret_cast<const char*>(&value), sizeof value);
        const std::string message = refusal_with(name, bytes);
        const std::string place = std::to_string(blamed_offset != 0 ? blamed_offset : offset);
        CHECK_THAT(message,
                   ContainsSubstring((folder_ / name).string() + ", offset " + place + ":"));
        CHECK_THAT(message, ContainsSubstring(cause));
        CHECK_THAT(message, ContainsSubstring("generate the file again"));
    }

    os::scratch_folder folder_;
};

}  // namespace

TEST_CASE_METHOD(damage, "a missing folder or file is named") {
    CHECK(refusal_of(folder_.path()) == "accepted");
    CHECK_THAT(refusal_of(folder_ / "nowhere"), ContainsSubstring("nowhere: No such file"));
    CHECK_THAT(refusal_of(folder_ / "raw.bin"), ContainsSubstring("is not a folder"));
    for (const std::string name : file_names) {
        fs::rename(folder_ / name, folder_ / "aside");
        CHECK_THAT(refusal_of(folder_.path()), ContainsSubstring(name + ": No such file"));
        fs::create_directory(folder_ / name);
        CHECK_THAT(refusal_of(folder_.path()), ContainsSubstring(name + ": Is a directory"));
        fs::remove(folder_ / name);
        fs::rename(folder_ / "aside", folder_ / name);
    }
}

TEST_CASE_METHOD(damage, "an empty file, a web page and a Git LFS pointer are recognised") {
    for (const char* name : file_names) {
        const std::string start = std::string(name) + ", offset 0: ";
        CHECK_THAT(refusal_with(name, ""), ContainsSubstring(start + "the file is empty"));
        for (const char* page : {"<!DOCTYPE html><title>404</title>", "\xEF\xBB\xBF\n  <html>"}) {
            CHECK_THAT(refusal_with(name, page), ContainsSubstring(start + "this is a web page"));
        }
        CHECK_THAT(refusal_with(name, "version https://git-lfs.github.com/spec/v1\n"),
                   ContainsSubstring(start + "this is a Git LFS pointer"));
    }
}

TEST_CASE_METHOD(damage, "a file of the wrong length is refused") {
    for (const char* name : file_names) {
        const std::string sound = bytes_of(name);
        const std::string start = std::string(name) + ", offset ";
        for (const std::size_t size : {std::size_t{1}, sound.size() / 2, sound.size() - 1}) {
            CHECK_THAT(refusal_with(name, sound.substr(0, size)), ContainsSubstring(start));
        }
        CHECK_THAT(refusal_with(name, sound + "x"), ContainsSubstring(start));
    }
    CHECK_THAT(refusal_with("raw.bin", bytes_of("raw.bin").substr(0, 4000)),
               ContainsSubstring("of event 1"));
    CHECK_THAT(refusal_with("tracks.bin", "1234"), ContainsSubstring("the counts of 2 events"));
}

TEST_CASE_METHOD(damage, "damaged events are refused") {
    check_patch("raw.bin", 0, 0xFFFFFFFFU, "4294967295 blocks of event 0", 4);
    check_patch("raw.bin", 8, 0xFFFFFFF8U, "4294967288 bytes are needed", 12);
    check_patch("raw.bin", 8, 20, "no multiple of 8");
    check_patch("raw.bin", 36, 1200, "event 0 has a second block for FED 1200");
}

TEST_CASE_METHOD(damage, "a damaged FED list is refused") {
    check_patch("fedIds.bin", 0, 0xFFFFFFFFU, "only 150 exist");
    check_patch("fedIds.bin", 4, 1199, "not one of the pixel FEDs");
    check_patch("fedIds.bin", 4, 1350, "not one of the pixel FEDs");
    check_patch("fedIds.bin", 12, 1200, "FED 1200 is listed twice");
}

TEST_CASE_METHOD(damage, "a damaged cabling map is refused") {
    const char* map = "cablingMap.bin";
    check_patch(map, cabling_module_at(1), 1856, "slot 1 names module 1856");
    check_patch(map, cabling_module_at(1), 65536, "slot 1 names module 65536");
    check_patch(map, cabling_chip_at(2), 16, "slot 2 names chip 16");
    check_patch(map, cabling_id_at(1), 77, "detector id 77");
    check_patch(map, 1'440'000, 57'601, "highest slot");
    check_patch(map, 1'440'128, 0xFFFFFFFFU, "skip flags");
}

TEST_CASE_METHOD(damage, "a damaged gain table is refused") {
    const char* gains = "gain.bin";
    const std::size_t last = gain_range_at(module_count - 1);
    check_patch(gains, last, 0xFFFFFFF0U, "not within the table");
    check_patch(gains, last + 4, 3'088'386, "not within the table", last);
    check_patch(gains, last + 4, 3'088'382, "too short to cover 160 rows", last);
    check_patch(gains, last + 8, 0, "has 0 columns", last);
    check_patch(gains, last + 8, 415, "has 415 columns", last);
    check_patch(gains, gain_range_at(1), 1663, "the middle of a cell");
    check_patch(gains, 24'008, INFINITY, "lowest pedestal");
    check_patch(gains, 24'028, NAN, "gain step");
    check_patch(gains, 24'032, 0, "serves 0 rows");
    check_patch(gains, 24'032, 79, "too short to cover 160 rows", gain_range_at(0));
    check_patch(gains, 24'048, 0xFFFFFFFEU, "4294967294 bytes are needed", 24'052);
    check_patch(gains, 24'048, 3'088'383, "is odd");
}

TEST_CASE_METHOD(damage, "damaged geometry is refused") {
    const char* geometry = "cpefast.bin";
    const std::size_t record = module_record_at(100);
    check_patch(geometry, 8, 0.0F, "the sensor's shape");
    check_patch(geometry, 16, 0x7FFFFFFF, "modules, not 1856");
    check_patch(geometry, record, false, "confuses the barrel with the disks");
    check_patch(geometry, record + 4, std::uint16_t{101}, "has the index 101");
    check_patch(geometry, record + 8, 0x12101004, "not of layer 1");
    for (std::size_t field = 12; field < 76; field += 4) {
        check_patch(geometry, record + field, NAN, "module 100 holds nan");
    }
    check_patch(geometry, record + 36, 0.0F, "in the plane of the sensor", record + 28);
    check_patch(geometry, record + 44, 0.0F, "module 100 holds 0");
    check_patch(geometry, record + 108, NAN, "not perpendicular unit vectors", record + 76);
    check_patch(geometry, 211'456, 97, "layer 1 starts at module 97");
    check_patch(geometry, 211'496, std::uint8_t{10}, "module 0 is in layer 10");
    check_patch("beamspot.bin", 8, INFINITY, "the beam's position");
}
