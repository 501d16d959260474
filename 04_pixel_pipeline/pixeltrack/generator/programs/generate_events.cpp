#include <stdexcept>

#include "pixeltrack/generator/production.hpp"
#include "pixeltrack/generator/programs/command_line.hpp"

int main(int argc, char** argv) {
    using namespace pixeltrack::generator;
    cli::command_line line(
        "Simulates events in the CMS pixel detector, and writes them as a data set.");
    std::string folder;
    line.add({.name = "--output",
              .help = "The folder; only generated files in it are replaced",
              .type = "DIR",
              .values = cli::takes::required_value},
             [&](const std::string& name) {
                 if (name.empty())
                     throw std::invalid_argument("--output needs the name of a folder");
                 folder = name;
             });

    return run_program(line, argc, argv, {}, [&](const production_flags& flags) {
        generate_data_set(folder, flags.series, flags.event_count,
                          progress_lines(flags.event_count));
        fmt::print("Generated {} event{} at pile-up {} with seed {} in {}\n", flags.event_count,
                   flags.event_count == 1 ? "" : "s", flags.series.pileup, flags.series.seed,
                   folder);
    });
}
