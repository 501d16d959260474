#include "simulator/machine/settings.hpp"

#include <algorithm>
#include <array>
#include <charconv>
#include <cstdlib>
#include <stdexcept>
#include <string_view>

#include "simulator/machine/script.hpp"
#include "simulator/machine/text.hpp"
#include "simulator/paging/pages.hpp"

namespace sim {
namespace {

constexpr std::array<platform, 7> platforms = {{
    {"linux", 7, 5, migration::on_fault, false},
    {"kepler", 3, 7, migration::at_launch, false},
    {"wsl", 7, 5, migration::at_launch, false},
    {"jetson", 7, 2, migration::never, false},
    {"hmm", 7, 5, migration::on_fault, true},
    {"grace", 9, 0, migration::on_fault, true, true, "gh200"},
    {"none", 0, 0, migration::never, false},
}};

std::string variable(const char* name, const char* otherwise = "") {
    const char* value = std::getenv(name);
    return value != nullptr && *value != '\0' ? value : otherwise;
}

[[noreturn]] void refuse(const char* name, std::string_view expected) {
    throw std::runtime_error(text(name, "=", variable(name), " is not understood. Use ", expected));
}

// Removes the number from the front of `rest`. Gives 0 if there is none.
std::uint64_t take_number(std::string_view& rest) {
    std::uint64_t number = 0;
    const auto [end, error] = std::from_chars(rest.data(), rest.data() + rest.size(), number);
    if (error == std::errc()) rest.remove_prefix(end - rest.data());
    return number;
}

std::string_view take_field(std::string_view& rest, char separator) {
    const std::string_view field = rest.substr(0, rest.find(separator));
    rest.remove_prefix(std::min(field.size() + 1, rest.size()));
    return field;
}

std::uint64_t read_count(const char* name, const char* otherwise, std::uint64_t least,
                         std::uint64_t most) {
    const std::string value = variable(name, otherwise);
    std::string_view rest = value;
    const std::uint64_t count = take_number(rest);
    if (!rest.empty() || count < least || count > most) {
        refuse(name, text("a whole number from ", least, " to ", most, "."));
    }
    return count;
}

std::uint64_t read_size(const char* name, const char* otherwise) {
    const std::string value = variable(name, otherwise);
    std::string_view unit = value;
    const std::uint64_t count = take_number(unit);
    const int shift = unit == "M" || unit == "MiB" ? 20 : unit == "G" || unit == "GiB" ? 30 : 0;
    const bool has_known_unit = shift != 0 || unit.empty();
    if (!has_known_unit || count > 1ULL << (46 - shift) || count << shift < paging::block_bytes) {
        refuse(name, "a size of 2 MiB or more, such as 64M or 8G.");
    }
    return count << shift;
}

platform read_platform() {
    const std::string name = variable("SIM_PLATFORM", "linux");
    for (const platform& candidate : platforms) {
        if (name == candidate.name) return candidate;
    }
    refuse("SIM_PLATFORM", "linux, kepler, wsl, jetson, hmm, grace or none.");
}

cudaError_t error_for(std::string_view function, std::string_view name) {
    if (name.empty()) {
        if (function == "launch") return cudaErrorLaunchOutOfResources;
        const bool allocates = function.starts_with("cudaMalloc") || function == "cudaHostAlloc";
        return allocates ? cudaErrorMemoryAllocation : cudaErrorUnknown;
    }
#define CUDASIM_MATCH(error, value, description) \
    if (name == #error && (error) != cudaSuccess) return error;
    CUDASIM_ERRORS(CUDASIM_MATCH)
#undef CUDASIM_MATCH
    refuse("SIM_FAIL", "the name of an error, such as cudaErrorInvalidValue.");
}

std::vector<injected_failure> read_failures() {
    const std::string value = variable("SIM_FAIL");
    std::vector<injected_failure> failures;
    for (std::string_view rest = value; !rest.empty();) {
        std::string_view item = take_field(rest, ',');
        const std::string_view function = take_field(item, ':');
        std::string_view digits = take_field(item, ':');
        const std::uint64_t nth = digits.empty() ? 1 : take_number(digits);
        const bool is_call =
            function.starts_with("cuda") || function == "launch" || function == "any";
        if (!is_call || nth == 0 || !digits.empty()) {
            refuse("SIM_FAIL", "FUNCTION[:N[:ERROR]], such as cudaMalloc:2, launch or any:5.");
        }
        failures.push_back({std::string(function), nth, error_for(function, item)});
    }
    return failures;
}

}  // namespace

int settings::resident_blocks(std::uint64_t block_size, std::uint64_t shared_bytes) const {
    const int by_threads =
        threads_per_multiprocessor / warp_size / ((block_size - 1) / warp_size + 1);
    const int by_memory = max_shared_bytes / std::max<std::uint64_t>(shared_bytes, 1);
    return std::max(1, std::min({blocks_per_multiprocessor, by_threads, by_memory}));
}

settings read_settings() {
    const platform chosen = read_platform();
    const int device_count = read_count("SIM_DEVICES", "1", 1, paging::max_devices);
    return {.platform = chosen,
            .card = card(variable("SIM_GPU", chosen.usual_card)),
            .device_count = chosen.major == 0 ? 0 : device_count,
            .device_bytes = read_size("SIM_DEVICE_MEMORY", "4G"),
            .host_bytes = read_size("SIM_HOST_MEMORY", "8G"),
            .block_limit_s = read_count("SIM_BLOCK_SECONDS", "10", 1, 1'000'000),
            .program_limit_s = read_count("SIM_PROGRAM_SECONDS", "0", 0, 1'000'000),
            .dirties_new_memory = read_count("SIM_DIRTY_MEMORY", "0", 0, 1) == 1,
            .reverses_threads = read_count("SIM_REVERSE_THREADS", "0", 0, 1) == 1,
            .skips_repeats = read_count("SIM_SKIP_REPEATS", "1", 0, 1) == 1,
            .failures = read_failures(),
            .trace_path = variable("SIM_TRACE"),
            .counts_path = variable("SIM_COUNTS"),
            .script_path = variable(script::variable)};
}

}  // namespace sim
