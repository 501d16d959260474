#include "checking/step_bench.hpp"
#include "pixeltrack/physics/framing.hpp"

using namespace pixeltrack;
using namespace pixeltrack::checking;

static void try_alone(const batch& events, trial_kind kind) {
    std::vector<std::uint32_t> words;
    std::vector<steps::fed_segment> segments;
    std::vector<readout_error> errors;
    for (const worked_event& event : events) {
        for (readout_error error : event.products.errors) {
            error.position += words.size();
            errors.push_back(error);
        }
        for (const fed_words& source : words_by_fed(detector().feds, event.raw)) {
            const std::uint32_t first = words.size();
            words.insert(words.end(), source.words.begin(), source.words.end());
            segments.push_back({{first, static_cast<std::uint32_t>(words.size())}, source.fed});
        }
    }
    // Any board may send this many, and no block has a thread for each.
    const std::uint32_t padding_words = 1500;
    words.resize(words.size() + padding_words);
    segments.back().words.end += padding_words;
    std::vector<digi> digis =
        laid_out<digi>(events, [](const auto& event) { return event.products.digis; }).items;
    digis.resize(words.size());

    step_bench bench;
    const gain_table& gains = detector().gains;
    const std::uint32_t room = kind == cramped   ? errors.size() / 2
                               : kind == awkward ? errors.size()
                                                 : errors.size() + 3;
    steps::unpack_arrays arrays{.words = bench.input("words", words),
                                .segments = bench.input("segments", segments),
                                .segment_count = static_cast<std::uint32_t>(segments.size()),
                                .cabling = bench.input("cabling", detector().cabling),
                                .gains = {gains.encoding, bench.input("gains.ranges", gains.ranges),
                                          bench.input("gains.cells", gains.cells)},
                                .digis = bench.output<digi>("digis", words.size()),
                                .errors = {bench.output<readout_error>("errors.items", room), room,
                                           bench.zeros("errors.count", 1)}};
    bench.run([&] { steps::unpack(arrays, bench); }, arrays.words);

    const std::vector<digi> found = bench.fetch(arrays.digis, {0, segments.back().words.end});
    expect_no(first_unwritten("digis", found));
    expect_no(digi_difference(found, digis));
    const std::uint32_t error_count = bench.fetch(arrays.errors.count);
    driver::expect_equal("*errors.count", error_count, errors.size());
    if (kind != cramped) {
        expect_no(error_difference(bench.fetch(arrays.errors.items, {0, error_count}), errors));
        return;
    }

    // A batch of empty events.
    arrays.segment_count = 0;
    step_bench idle;
    steps::unpack(arrays, idle);
    check(cudaDeviceSynchronize());
}

const std::vector<driver::trial> driver::trials = {typical_trial, awkward_trial, cramped_trial,
                                                   chain_trial};

void driver::run(trial chosen) {
    run_step_trial(chosen, try_alone);
}
