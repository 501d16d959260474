#include "report/profile/program.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <csignal>
#include <iomanip>
#include <sstream>
#include <stdexcept>

#include "text/parse.hpp"

namespace report {
namespace {

std::optional<double> number_after(std::string_view line, std::string_view marker) {
    return text::number_in(between(line, marker, " "), -HUGE_VAL, HUGE_VAL);
}

std::string why_failed(const os::process_result& process) {
    const std::string remark = process.errors.substr(0, process.errors.find('\n'));
    const bool was_stopped = process.status > 128 && process.status < 128 + NSIG;
    return (was_stopped ? fmt::format("it was stopped by signal {}", process.status - 128)
                        : fmt::format("it exited with status {}", process.status)) +
           (remark.empty() ? "" : ": " + remark);
}

}  // namespace

std::string_view between(std::string_view text, std::string_view before, std::string_view after) {
    const std::size_t at = text.find(before);
    if (at == std::string_view::npos) return {};
    const std::string_view rest = text.substr(at + before.size());
    return rest.substr(0, rest.find(after));
}

printed_figures read_figures(std::string_view output) {
    printed_figures found;
    std::istringstream lines{std::string(output)};
    for (std::string line; std::getline(lines, line);) {
        if (line.starts_with("Result digest: ")) {
            found.digest = between(line, "digest: ", " ");
        } else if (line.starts_with("Time: ")) {
            found.seconds = number_after(line, "Time: ");
            const auto trials = number_after(line, "median of ");
            const auto least = number_after(line, " from ");
            const auto most = number_after(line, " to ");
            if (trials && least && most)
                found.spread = spread{*least, *most, static_cast<int>(*trials)};
        } else if (line.starts_with("Size: ")) {
            found.size = line.substr(line.find(' ') + 1);
        } else if (line.starts_with("Kernel: ")) {
            found.kernel_gb_per_second = number_after(line, "Kernel: ");
        } else if (line.starts_with("Processed ")) {
            found.seconds = number_after(line, " events in ");
            found.events_per_second = number_after(line, " throughput ");
        }
    }
    return found;
}

std::string as_printed(const printed_figures& figures) {
    std::ostringstream text;
    text << std::setprecision(17) << "Result digest: " << figures.digest << '\n';
    if (!figures.size.empty()) text << "Size: " << figures.size << '\n';
    if (figures.kernel_gb_per_second) text << "Kernel: " << *figures.kernel_gb_per_second << '\n';
    if (figures.events_per_second)
        text << "Processed at throughput " << *figures.events_per_second << '\n';
    if (figures.seconds) text << "Time: " << *figures.seconds;
    if (const auto& range = figures.spread) {
        text << " median of " << range->trials << " from " << range->least_seconds << " to "
             << range->most_seconds;
    }
    return text.str();
}

std::vector<std::string> at_size_of(const printed_figures& earlier,
                                    std::vector<std::string> command) {
    const std::array<std::string, 2> fitting = {"--shrink", "auto"};
    const auto found = std::ranges::search(command, fitting);
    if (found.empty() || earlier.size.empty()) return command;
    const std::string_view divisor = between(earlier.size, "(--shrink ", ")");
    found.back() = divisor.empty() ? "1" : divisor;
    return command;
}

std::vector<trial> run_trials(const std::vector<std::string>& command, int count,
                              os::process_options options, std::string& log) {
    // Tracing slows a program, so a GPU_TRACE left in the user's shell must not reach a timed run.
    options.environment.try_emplace("GPU_TRACE", std::nullopt);
    std::vector<trial> trials;
    while (std::ssize(trials) < count) {
        const os::process_result process = os::run(
            trials.empty() ? command : at_size_of(trials.front().printed, command), options);
        log += process.output + process.errors;
        if (process.status != 0) throw std::runtime_error(why_failed(process));
        trials.push_back({read_figures(process.output), process.output, process.errors});
        const std::string& digest = trials.back().printed.digest;
        if (digest.empty()) throw std::runtime_error("it printed no 'Result digest:' line");
        if (digest != trials.front().printed.digest)
            throw std::runtime_error("it gave different results from one run to the next");
    }
    return trials;
}

}  // namespace report
