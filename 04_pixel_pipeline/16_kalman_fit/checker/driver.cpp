#include "workbook/driver/driver.hpp"

#include "../hit_sets.hpp"
#include "acts/compare.hpp"

using namespace acts;
using driver::expect;

const std::vector<driver::trial> driver::trials = {{601}, {1}, {33}};

constexpr int last_layer = layer_count - 1;

// The limits are some four standard errors for 600 tracks.
static void check_pulls(const char* name, const std::vector<track_state>& states,
                        const generated_batch& made, const char* advice) {
    const char* const parameter_names[] = {"the position round the beam", "z", "phi", "theta",
                                           "q/p"};
    for (int which = 0; which < 5; ++which) {
        double mean = 0;
        double squares = 0;
        for (std::size_t i = 0; i < states.size(); ++i) {
            const double value = pull(states[i], made.truth[i].outermost, last_layer, which);
            mean += value / states.size();
            squares += value * value / states.size();
        }
        const double width = sqrt(squares - mean * mean);
        expect(fabs(mean) <= 0.17 && fabs(width - 1) <= 0.12,
               "in `%s`, the pulls of %s are off\n"
               "      expected  a mean within 0.17 of 0, and a width within 0.12 of 1\n"
               "      observed  mean %.3g, width %.3g\n%s",
               name, parameter_names[which], mean, width, advice);
    }
}

static void check_states(const char* name, const std::vector<track_state>& states,
                         const generated_batch& made, const std::vector<fit_result>& expected,
                         const char* advice) {
    if (states.size() >= 600) check_pulls(name, states, made, advice);
    for (std::size_t i = 0; i < states.size(); ++i) {
        const track_state& wanted = expected[i].outermost;
        expect(agree(wanted, states[i], last_layer),
               "%s[%zu] is not the serial filter's state, to a thousandth of its errors\n"
               "      expected  q/p %.6g, with variance %.6g\n"
               "      observed  q/p %.6g, with variance %.6g\n%s",
               name, i, wanted.x[4], wanted.covariance(4, 4), states[i].x[4],
               states[i].covariance(4, 4), advice);
    }
}

void driver::run(trial chosen) {
    const generated_batch made = generate_events({.tracks = unsigned(chosen.size)});
    std::vector<hit_set> tracks(chosen.size);
    std::vector<track_hits> places(chosen.size);
    for (int i = 0; i < chosen.size; ++i) {
        places[i] = made.truth[i].hits;
        for (int layer = 0; layer < layer_count; ++layer)
            tracks[i].on[layer] = made.batch.points()[places[i].on[layer]];
    }
    const array<track_state> by_thread("by_thread", on_device, chosen.size);
    const array<track_state> by_block("by_block", on_device, chosen.size);

    observe([&] { filter_both_ways(tracks.data(), chosen.size, by_thread, by_block); });

    const std::vector<fit_result> expected = fit_tracks(made.batch, places);
    check_states("by_thread", by_thread.download(), made, expected,
                 "Does C become F (C + Q) F^T at each layer? Are F and Q computed from the old x?");
    check_states("by_block", by_block.download(), made, expected,
                 "Does the block work out F C F^T, with the second F transposed?");
}
