// Simulates events in the nominal detector, from the collisions to the readout boards' words.
//
//     const generator::event_generator source;
//     const auto [raw, truth] = source.generate({.pileup = 50, .seed = 1}, 0);
//     const auto products = reconstruct(source.detector(), raw);
#pragma once

#include <cstdint>

#include "pixeltrack/data/conditions.hpp"
#include "pixeltrack/data/raw_event.hpp"
#include "pixeltrack/generator/transport.hpp"
#include "pixeltrack/generator/truth.hpp"
#include "pixeltrack/io/event_builder.hpp"

namespace pixeltrack::generator {

constexpr double highest_pileup = 400;

// Names an endless series of events.
struct sample {
    double pileup = 50;  // the mean number of soft collisions beside the hard one
    std::uint32_t seed = 1;
};

struct generated_event {
    raw_event raw;
    event_truth truth;
};

class event_generator {
public:
    event_generator();
    event_generator(const event_generator&) = delete;
    event_generator& operator=(const event_generator&) = delete;

    const conditions& detector() const { return detector_; }

    // Depends on nothing but its arguments, so any number of threads may call it, in any order.
    // Throws std::invalid_argument unless the pile-up is from 0 to highest_pileup.
    generated_event generate(const sample& series, std::uint32_t event_index) const;

private:
    conditions detector_;
    transport transport_;
    event_builder empty_event_;
};

}  // namespace pixeltrack::generator
