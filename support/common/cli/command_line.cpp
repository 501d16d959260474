#include "cli/command_line.hpp"

#include <fmt/format.h>

#include <CLI/App.hpp>
#include <CLI/Config.hpp>
#include <CLI/Formatter.hpp>
#include <algorithm>
#include <cmath>
#include <cstdlib>
#include <stdexcept>

#include "text/parse.hpp"

namespace cli {
namespace {

[[noreturn]] void refuse(const flag& given, const std::string& wanted, const std::string& typed) {
    throw std::invalid_argument(fmt::format("{} takes {}, not '{}'", given.name, wanted, typed));
}

}  // namespace

command_line::command_line(const std::string& description)
    : app_(std::make_unique<CLI::App>(description)) {
    app_->option_defaults()->take_last();
}

command_line::~command_line() = default;

void command_line::add(const flag& next, const store& keep) {
    const CLI::callback_t keep_each = [keep](const CLI::results_t& values) {
        for (const std::string& each : values) keep(each);
        return true;
    };
    CLI::Option* option = app_->add_option(next.name, keep_each, next.help)
                              ->type_name(next.type)
                              ->default_str(next.usual)
                              ->required(next.values == takes::required_value);
    if (next.values == takes::optional_value) option->expected(0, 1);
    if (next.values == takes::list) option->expected(-1)->delimiter(',');
    for (const std::string& other : next.excludes) option->excludes(other);
}

void command_line::add_choice(flag next, const std::vector<std::string>& choices,
                              const store& keep) {
    std::string listed;
    for (const std::string& each : choices) listed += (listed.empty() ? "" : "|") + each;
    next.type = listed;
    add(next, [=](const std::string& typed) {
        if (std::ranges::count(choices, typed) == 0) refuse(next, listed, typed);
        keep(typed);
    });
}

void command_line::add_switch(const flag& next, bool& value) {
    CLI::Option* option = app_->add_flag(next.name, value, next.help);
    for (const std::string& other : next.excludes) option->excludes(other);
}

// CLI11's own conversion would let NaN through, and read 010 as octal.
void command_line::add_number(flag next, range allowed, double usual,
                              const std::function<void(double)>& keep) {
    const std::string limits = fmt::format("{:.0f} to {:.0f}", allowed.least, allowed.most);
    next.type = limits;
    if (next.usual.empty()) next.usual = fmt::format("{:.15g}", usual);
    add(next, [=](const std::string& typed) {
        const auto number = text::number_in(typed, allowed.least, allowed.most);
        if (!number || (allowed.is_whole && *number != std::trunc(*number))) {
            refuse(next, (allowed.is_whole ? "a whole number from " : "a number from ") + limits,
                   typed);
        }
        keep(*number);
    });
}

void command_line::parse(int argc, const char* const* argv) try {
    app_->parse(argc, argv);
} catch (const CLI::CallForHelp&) {
    fmt::print("{}", app_->help());
    std::exit(EXIT_SUCCESS);
} catch (const std::exception& error) {
    fmt::print(stderr, "error: {}\n  --help lists the flags.\n", error.what());
    std::exit(2);
}

bool command_line::was_given(const std::string& name) const {
    return app_->count(name) != 0;
}

}  // namespace cli
