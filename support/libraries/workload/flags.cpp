#include "workload/flags.hpp"

#include <cfloat>
#include <stdexcept>

#include "text/parse.hpp"

namespace workload {

void flags::add_count(const std::string& flag, std::size_t& value, std::size_t least,
                      std::size_t most, const std::string& help) {
    const auto store = [flag, &value, least, most](const std::string& text) {
        const auto number = text::number_in(text, least, most);
        if (!number) {
            throw std::invalid_argument(flag + " takes a whole number from " +
                                        std::to_string(least) + " to " + std::to_string(most) +
                                        ", not '" + text + "'");
        }
        value = *number;
    };
    line_.add({flag, help, "N", std::to_string(value)}, store);
}

void flags::add_non_negative(const std::string& flag, float& value, const std::string& help) {
    const auto store = [flag, &value](const std::string& text) {
        const auto number = text::number_in(text, 0, FLT_MAX);
        if (!number)
            throw std::invalid_argument(flag + " takes a number from 0 up, not '" + text + "'");
        value = *number;
    };
    line_.add({flag, help, "X", std::to_string(value)}, store);
}

void flags::add_shrinkage(shrinkage& value) {
    line_.add({"--shrink", shrink_help, "N|auto", value ? std::to_string(*value) : "auto"},
              [&value](const std::string& text) { value = parse_shrinkage(text); });
}

settings flags::parse(int argc, char** argv) {
    constexpr std::size_t most_runs = 1000;
    settings chosen;
    line_.add({"--memory", "explicit, managed, prefetch, advise or prefetch_advise", "VARIANT",
               std::string(memory::name(chosen.variant))},
              [&](const std::string& text) { chosen.variant = memory::parse_variant(text); });
    add_count("--warmup", chosen.warmup_runs, 0, most_runs, "runs before timing starts");
    add_count("--trials", chosen.timed_runs, 1, most_runs, "timed runs; the median is reported");
    line_.parse(argc, argv);
    return chosen;
}

}  // namespace workload
