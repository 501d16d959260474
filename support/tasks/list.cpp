#include "tasks/list.hpp"

#include <fmt/format.h>

#include <charconv>
#include <stdexcept>

namespace tasks {

void print_line(std::size_t index, const std::string& backend, int expected_seconds,
                const std::string& name) {
    fmt::print("{}\t{}\t{}\t{}\n", index + 1, backend, expected_seconds, name);
}

std::size_t index_of(const std::string& number, std::size_t task_count) {
    std::size_t value = 0;
    const char* const end = number.data() + number.size();
    if (std::from_chars(number.data(), end, value).ptr == end && value >= 1 && value <= task_count)
        return value - 1;
    throw std::invalid_argument(
        fmt::format("there is no task '{}'. Use 1 to {}", number, task_count));
}

}  // namespace tasks
