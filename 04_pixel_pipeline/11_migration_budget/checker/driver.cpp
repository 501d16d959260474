#include "workbook/driver/driver.hpp"

#include "../event_report.hpp"
#include "10_managed_events/checker/event_chain_owner.hpp"
#include "checking/chain.hpp"
#include "checking/differences.hpp"
#include "pixeltrack/display/display.hpp"

using namespace pixeltrack;
using namespace pixeltrack::checking;

void begin_job(const conditions& setup);
event_report process_event(const packed_event& event);
void end_job();

namespace {

// What a version with cudaMemcpy would copy.
std::size_t explicit_bytes(const packed_event& input, const event_products& made) {
    return input.words.size() * sizeof(std::uint32_t) +
           input.segments.size() * sizeof(steps::fed_segment) + sizeof(event_counts) +
           sizeof(event_report::total_charge) + made.vertices.size() * sizeof(vertex);
}

void expect_report(const event_report& found, const packed_event& input,
                   const event_products& wanted) {
    std::uint32_t total_charge = 0;
    for (const hit& each : wanted.hits) total_charge += each.charge;
    std::uint32_t live_chips = 0;
    for (const auto& each : input.segments) {
        live_chips += live_chips_of(each.fed, detector().cabling.data());
    }
    driver::expect_equal("good_tracks", found.good_tracks, count_good(wanted.tracks));
    driver::expect_equal("total_charge", found.total_charge, total_charge);
    driver::expect_equal("live_chips", found.live_chips, live_chips);
    event_products made = wanted;
    made.vertices = found.vertices;
    expect_no(vertex_difference(made, wanted));
}

}  // namespace

// The size is the pile-up of the events that count, and the rounds are their number.
const std::vector<driver::trial> driver::trials = {
    {30, 2, "three ordinary events"}, {0, 2, "a quiet event, an empty one and another quiet one"}};

void driver::run(trial chosen) {
    skip_without_concurrent_access();
    const bool is_typical = chosen.size > 0;
    const batch events = {generated(chosen.size, 0),
                          is_typical ? generated(chosen.size, 1) : worked_event{},
                          generated(chosen.size, 2)};
    std::vector<packed_event> inputs;
    std::size_t needed_bytes = 0;
    for (const worked_event& event : events) {
        inputs.push_back(packed(detector(), event.raw));
        if (inputs.size() > 1) needed_bytes += explicit_bytes(inputs.back(), event.products);
    }

    std::vector<event_report> reports;
    const auto process_up_to = [&](std::size_t end) {
        while (reports.size() < end) reports.push_back(process_event(inputs[reports.size()]));
    };
    if (is_typical) {
        const chain_scope chain(detector().beam);
        begin_job(detector());
        process_up_to(1);
        observe([&] {
            backend::mark(("explicit bytes " + std::to_string(needed_bytes)).c_str());
            process_up_to(events.size());
        });
        end_job();
        std::printf(
            "For these events an explicit version copies %.1f KiB. The budget is %.1f KiB.\n",
            needed_bytes / 1024.0, 1.25 * needed_bytes / 1024);
    } else {
        // This job is watched from end to end, for leaks.
        observe([&] {
            const chain_scope chain(detector().beam);
            begin_job(detector());
            process_up_to(events.size());
            end_job();
        });
    }
    for (std::size_t i = 0; i < events.size(); ++i) {
        expect_report(reports[i], inputs[i], events[i].products);
    }
    if (is_typical) keep_picture(event_display(events[0].products, "Your job's first event"));
}
