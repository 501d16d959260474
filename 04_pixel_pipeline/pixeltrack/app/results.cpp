#include "pixeltrack/app/results.hpp"

#include <fmt/format.h>

#include "pixeltrack/app/validation.hpp"
#include "pixeltrack/display/display.hpp"
#include "pixeltrack/io/data_set.hpp"
#include "system/digest.hpp"

namespace pixeltrack {
namespace {

static_assert(sizeof(track) == sizeof(track::hits) + 12 + sizeof(track_fit),
              "the digest reads a track's bytes, so none may be padding");

// A sum, so that the order of events and of tracks does not matter.
std::uint64_t digest_of(std::size_t event, const event_products& made) {
    os::digest seed;
    seed.add(std::as_bytes(std::span(&event, 1)));
    os::digest vertices = seed;
    vertices.add(std::as_bytes(std::span(made.vertices)));

    std::uint64_t sum = vertices.value();
    for (const track& each : made.tracks) {
        os::digest own = seed;
        own.add(std::as_bytes(std::span(&each, 1)));
        sum += own.value();
    }
    return sum;
}

}  // namespace

results::results(const options& chosen, std::size_t file_event_count)
    : chosen_(chosen), file_event_count_(file_event_count), digested_(file_event_count) {
    if (chosen.validation) expected_ = read_expected_counts(chosen.data, file_event_count);
    if (chosen.dump) dump_.emplace(*chosen.dump, file_event_count > 1 && chosen.max_events != 1U);
    if (chosen.display) display_.emplace(*chosen.display);
}

void results::finished(std::uint64_t event, const lane& source, std::size_t place) {
    const std::size_t in_file = event % file_event_count_;
    const event_summary summary = source.summary(place);
    if (chosen_.validation) {
        const std::string mismatch = count_mismatch(summary.counts, expected_[in_file]);
        if (!mismatch.empty()) note_problem(in_file, "failed validation: " + mismatch);
        if (!digested_[in_file].exchange(true))
            digest_ += digest_of(in_file, source.products(place));
    }
    if (warming_up_) return;

    ++event_count_;
    track_count_ += summary.counts.tracks;
    good_track_count_ += summary.good_tracks;
    vertex_count_ += summary.counts.vertices;
    if (chosen_.histogram) histograms_.add(source.products(place));
    if (display_ && event == 0) first_event_ = source.products(place);
    if (dump_ && event == in_file) dump_->add(event, source.products(place));
}

void results::refused(std::uint64_t event, const std::string& reason) {
    note_problem(event % file_event_count_, "was not processed: " + reason);
    if (dump_ && !warming_up_ && event < file_event_count_) dump_->add(event, std::nullopt);
}

void results::note_problem(std::size_t event_in_file, const std::string& problem) {
    const std::lock_guard lock(mutex_);
    problems_.emplace(event_in_file, problem);
}

void results::write_display() {
    if (!first_event_) return note_problem(0, "was not run, so there is no display");
    const std::string data_set = std::filesystem::canonical(chosen_.data).filename();
    display_->write(
        event_display(*first_event_, fmt::format("Event 0 of the data set “{}”", data_set)));
    display_->commit();
    fmt::print("Wrote {}\n", chosen_.display->string());
}

bool results::conclude() {
    if (!chosen_.empty) {
        fmt::print("Found {} track candidates, {} good tracks and {} vertices\n",
                   track_count_.load(), good_track_count_.load(), vertex_count_.load());
    }
    if (dump_) {
        dump_->commit();
        fmt::print("Wrote the tables in {}\n", chosen_.dump->string());
    }
    if (chosen_.histogram) {
        histograms_.write("histograms.csv");
        fmt::print("Wrote histograms.csv\n");
    }
    if (display_) write_display();
    if (chosen_.validation) {
        fmt::print("Result digest: {:016x}\n", digest_.load());
        if (problems_.empty()) fmt::print("All {} events passed validation\n", event_count_.load());
    }

    std::fflush(stdout);
    for (const auto& [event, problem] : problems_) {
        fmt::print(stderr, "pixeltrack: event {} {}\n", event, problem);
    }
    return problems_.empty();
}

}  // namespace pixeltrack
