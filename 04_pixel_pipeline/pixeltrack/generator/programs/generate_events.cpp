#include "pixeltrack/generator/production.hpp"
#include "pixeltrack/generator/programs/command_line.hpp"

int main(int argc, char** argv) {
    using namespace pixeltrack::generator;
    CLI::App app("Simulates events in the CMS pixel detector, and writes them as a data set.",
                 "generate-events");
    std::string folder;
    app.add_option("--output", folder, "The folder; only generated files in it are replaced")
        ->required()
        ->type_name("DIR")
        ->check([](const std::string& name) { return name.empty() ? "name a folder" : ""; });

    return run_program(app, argc, argv, {}, [&](const production_flags& flags) {
        generate_data_set(folder, flags.series, flags.event_count,
                          progress_lines(flags.event_count));
        fmt::print("Generated {} event{} at pile-up {} with seed {} in {}\n", flags.event_count,
                   flags.event_count == 1 ? "" : "s", flags.series.pileup, flags.series.seed,
                   folder);
    });
}
