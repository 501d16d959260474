#include "workload/fit.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <stdexcept>

#include "text/parse.hpp"

namespace workload {
namespace {

constexpr std::size_t largest_divisor = 1024;

// Managed buffers may have half of the free memory (memory/managed_budget.hpp). Staying below that
// leaves room for the kernels' code and stacks, and for other programs to grow a little.
constexpr double usable_share = 0.4;

}  // namespace

shrinkage parse_shrinkage(const std::string& text) {
    if (text == "auto") return std::nullopt;
    if (const shrinkage divisor = text::number_in(text, 1, largest_divisor)) return divisor;
    throw std::invalid_argument(fmt::format(
        "--shrink takes auto or a whole number from 1 to {}, not '{}'", largest_divisor, text));
}

std::size_t fit(shrinkage shrink, std::size_t count, std::size_t least,
                const std::function<problem_size(std::size_t count)>& size_of,
                const std::function<std::size_t()>& free_bytes) {
    std::size_t divisor = shrink.value_or(1);
    const auto shrunk = [&] { return std::max(count / divisor, least); };
    if (!shrink) {
        // Halving is coarse, so the free memory must change a lot for two runs to choose apart.
        const double usable_bytes = usable_share * free_bytes();
        while (size_of(shrunk()).device_bytes > usable_bytes && shrunk() > least &&
               divisor < largest_divisor) {
            divisor *= 2;
        }
    }
    fmt::print("Size: {}{}\n", size_of(shrunk()).words,
               divisor == 1 ? "" : fmt::format(", cut to fit the GPU (--shrink {})", divisor));
    return shrunk();
}

}  // namespace workload
