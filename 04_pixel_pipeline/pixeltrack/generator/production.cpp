#include "pixeltrack/generator/production.hpp"

#include <fmt/format.h>
#include <oneapi/tbb/parallel_pipeline.h>
#include <oneapi/tbb/task_arena.h>

#include <stdexcept>

#include "pixeltrack/cpu/reconstruct.hpp"
#include "pixeltrack/data/limits.hpp"
#include "pixeltrack/generator/output_folder.hpp"
#include "pixeltrack/generator/truth_files.hpp"
#include "pixeltrack/io/data_set.hpp"
#include "pixeltrack/io/event_writer.hpp"

namespace pixeltrack::generator {

void produce(const event_generator& source, const sample& series, std::uint32_t event_count,
             const event_consumer& consume) {
    struct finished_event {
        generated_event event;
        event_products products;
    };
    std::uint32_t next_index = 0;
    const auto count_off = [&](tbb::flow_control& control) {
        if (next_index == event_count) control.stop();
        return next_index++;
    };
    const auto work = [&](std::uint32_t index) {
        finished_event done{source.generate(series, index), {}};
        try {
            done.products = reconstruct(source.detector(), done.event.raw);
        } catch (const too_busy& error) {
            throw std::runtime_error(
                fmt::format("event {}: {}. Choose a lower pile-up", index, error.what()));
        }
        return done;
    };
    const auto hand_over = [&](const finished_event& done) { consume(done.event, done.products); };

    // Two events a thread, so that one slow event does not leave the other threads idle.
    using tbb::filter_mode;
    tbb::parallel_pipeline(
        2 * tbb::this_task_arena::max_concurrency(),
        tbb::make_filter<void, std::uint32_t>(filter_mode::serial_in_order, count_off) &
            tbb::make_filter<std::uint32_t, finished_event>(filter_mode::parallel, work) &
            tbb::make_filter<finished_event, void>(filter_mode::serial_in_order, hand_over));
}

void generate_data_set(const std::filesystem::path& folder, const sample& series,
                       std::uint32_t event_count,
                       const std::function<void(std::uint32_t)>& on_progress) {
    if (event_count == 0) throw std::invalid_argument("a data set needs at least one event");
    output_folder output(folder);
    const event_generator source;
    write_conditions(output.staging(), source.detector());

    event_writer events(output.staging());
    truth_writer truth(output.staging());
    std::vector<expected_counts> counts;
    produce(source, series, event_count,
            [&](const generated_event& event, const event_products& products) {
                events.write(event.raw);
                truth.write(event.truth);
                counts.push_back(counts_of(products));
                if (on_progress) on_progress(counts.size());
            });
    write_expected_counts(output.staging(), counts);
    truth.commit();
    events.commit();
    output.publish(fmt::format("generate-events --events {} --pileup {} --seed {}", event_count,
                               series.pileup, series.seed));
}

}  // namespace pixeltrack::generator
