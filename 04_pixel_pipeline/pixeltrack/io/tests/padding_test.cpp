// Zeros in raw.bin are refused, and real empty events are not.

#include "pixeltrack/io/tests/sample_data.hpp"

using namespace pixeltrack;

namespace {

// Two events, and their counts.
class padded {
public:
    padded() {
        write_events(folder_.path(), sample_data::events());
        write_expected_counts(folder_.path(), sample_data::counts());
        sound_ = os::read_file(folder_ / "raw.bin");
    }

protected:
    void pad(std::size_t size_bytes) const {
        fs::resize_file(folder_ / "raw.bin", sound_.size() + size_bytes);
    }

    void list_more(std::size_t count, const expected_counts& each) const {
        std::vector<expected_counts> all = sample_data::counts();
        all.insert(all.end(), count, each);
        write_expected_counts(folder_.path(), all);
    }

    std::size_t event_count() const { return read_events(folder_.path()).size(); }

    void check_refused_from(std::size_t event) const {
        const std::string offset = std::to_string(sound_.size() + 4 * (event - 2));
        CHECK_THROWS_WITH(event_count(),
                          ContainsSubstring("raw.bin, offset " + offset +
                                            ": the file is padded with zeros. From event " +
                                            std::to_string(event) + " on"));
    }

    os::scratch_folder folder_;
    std::string sound_;
};

}  // namespace

TEST_CASE_METHOD(padded, "zeros after the last event are refused where they start") {
    for (const std::size_t size_bytes : {4UL, 8UL, 508UL, 4096UL, 4097UL, 200UL << 20}) {
        CAPTURE(size_bytes);
        pad(size_bytes);
        check_refused_from(2);
    }
}

TEST_CASE_METHOD(padded, "zeros do not stand in for events that were cut off") {
    list_more(2000, sample_data::counts()[0]);
    CHECK(event_count() == 2);
    pad(4);
    check_refused_from(2);
}

TEST_CASE_METHOD(padded, "empty events are legal as far as all three count files list them") {
    list_more(300, {});
    pad(4UL * 300);
    CHECK(event_count() == 302);
    pad(4UL * 301);
    check_refused_from(302);

    pad(4UL * 300);
    fs::resize_file(folder_ / "tracks.bin", 4UL * 100);
    check_refused_from(100);
}

TEST_CASE_METHOD(padded, "padding is refused without count files too") {
    fs::remove(folder_ / "vertices.bin");
    CHECK(event_count() == 2);
    pad(8);
    check_refused_from(2);
}

TEST_CASE_METHOD(padded, "between two joined files, empty events are legal and padding is not") {
    os::write_file(folder_ / "raw.bin", sound_ + std::string(12, '\0') + sound_);
    CHECK(event_count() == 7);
    os::write_file(folder_ / "raw.bin", sound_ + std::string(512, '\0') + sound_);
    check_refused_from(2);
}
