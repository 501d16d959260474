#include "workload/flags.hpp"

#include <CLI/CLI.hpp>
#include <cfloat>
#include <cstdlib>
#include <iostream>
#include <stdexcept>

#include "text/parse.hpp"

namespace workload {

flags::flags(const std::string& description) : app_(std::make_unique<CLI::App>(description)) {
    // So that a command can be rerun with one flag changed by adding it.
    app_->option_defaults()->take_last();
}

flags::~flags() = default;

void flags::add_count(const std::string& flag, std::size_t& value, std::size_t least,
                      std::size_t most, const std::string& help) {
    const auto store = [flag, &value, least, most](const std::string& text) {
        // CLI11's own conversion would read 010 as octal.
        const auto number = text::number_in(text, least, most);
        if (!number) {
            throw std::invalid_argument(flag + " takes a whole number from " +
                                        std::to_string(least) + " to " + std::to_string(most) +
                                        ", not '" + text + "'");
        }
        value = *number;
    };
    app_->add_option_function<std::string>(flag, store, help)
        ->type_name("N")
        ->default_str(std::to_string(value));
}

void flags::add_non_negative(const std::string& flag, float& value, const std::string& help) {
    const auto store = [flag, &value](const std::string& text) {
        const auto number = text::number_in(text, 0, FLT_MAX);
        if (!number)
            throw std::invalid_argument(flag + " takes a number from 0 up, not '" + text + "'");
        value = *number;
    };
    app_->add_option_function<std::string>(flag, store, help)->type_name("X")->default_val(value);
}

void flags::add_shrinkage(shrinkage& value) {
    const auto store = [&value](const std::string& text) { value = parse_shrinkage(text); };
    app_->add_option_function<std::string>("--shrink", store, shrink_help)
        ->type_name("N|auto")
        ->default_str(value ? std::to_string(*value) : "auto");
}

settings flags::parse(int argc, char** argv) {
    constexpr std::size_t most_runs = 1000;
    settings chosen;
    std::string variant(memory::name(chosen.variant));
    app_->add_option("--memory", variant, "explicit, managed, prefetch, advise or prefetch_advise")
        ->type_name("VARIANT")
        ->capture_default_str();
    add_count("--warmup", chosen.warmup_runs, 0, most_runs, "runs before timing starts");
    add_count("--trials", chosen.timed_runs, 1, most_runs, "timed runs; the median is reported");

    try {
        app_->parse(argc, argv);
        chosen.variant = memory::parse_variant(variant);
    } catch (const CLI::CallForHelp&) {
        std::cout << app_->help();
        std::exit(EXIT_SUCCESS);
    } catch (const std::exception& error) {
        std::cerr << "error: " << error.what() << "\n  --help lists the flags.\n";
        std::exit(2);
    }
    return chosen;
}

}  // namespace workload
