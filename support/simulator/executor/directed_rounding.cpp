#include <cudasim/directed_rounding.h>

#include <array>
#include <bit>
#include <cfenv>
#include <cmath>
#include <cstdint>
#include <limits>
#include <optional>

namespace cudasim {
namespace {

template <typename T>
T compute(exact_operation operation, T a, T b, T c) {
    switch (operation) {
        case exact_operation::add:
            return a + b;
        case exact_operation::multiply:
            return a * b;
        case exact_operation::divide:
            return a / b;
        case exact_operation::square_root:
            return std::sqrt(a);
        case exact_operation::multiply_add:
            break;
    }
    return std::fma(a, b, c);
}

// Far enough from zero and from infinity for an error to be exact.
template <typename T>
bool is_moderate(T x) {
    using limits = std::numeric_limits<T>;
    constexpr T margin = limits::epsilon() * limits::epsilon() / 16;
    return std::abs(x) > limits::min() / margin && std::abs(x) < limits::max() * margin;
}

// Has the sign of the true result less `nearest`. Nothing where that is not simple to tell.
template <typename T>
std::optional<T> error_of(exact_operation operation, T a, T b, T nearest) {
    if (!is_moderate(nearest)) return std::nullopt;
    if (operation == exact_operation::add)
        return std::abs(a) > std::abs(b) ? b - (nearest - a) : a - (nearest - b);
    if (operation == exact_operation::multiply) return std::fma(a, b, -nearest);
    if (operation != exact_operation::divide || !is_moderate(a)) return std::nullopt;
    return std::fma(-nearest, b, a) * std::copysign(T(1), b);
}

// A change of mode is slow. Without volatile, the compiler could move the arithmetic past it.
template <typename T>
T in_mode(rounding_direction direction, exact_operation operation, T a, T b, T c) {
    constexpr std::array modes = {FE_DOWNWARD, FE_UPWARD, FE_TOWARDZERO};
    const int before = std::fegetround();
    const volatile T first = a;
    std::fesetround(modes[static_cast<std::size_t>(direction)]);
    const volatile T result = compute<T>(operation, first, b, c);
    std::fesetround(before);
    return result;
}

}  // namespace

template <typename T>
T rounded(rounding_direction direction, exact_operation operation, T a, T b, T c) noexcept {
    const T nearest = compute(operation, a, b, c);
    const std::optional<T> error = error_of(operation, a, b, nearest);
    if (!error) return in_mode(direction, operation, a, b, c);
    const bool is_up = direction == rounding_direction::up ||
                       (direction == rounding_direction::towards_zero && nearest < 0);
    const bool is_off = is_up ? *error > 0 : *error < 0;
    // The next number from zero has the next bits.
    using bits = std::conditional_t<sizeof(T) == 4, std::int32_t, std::int64_t>;
    return std::bit_cast<T>(std::bit_cast<bits>(nearest) +
                            (is_up == (nearest > 0) ? is_off : -is_off));
}

template float rounded(rounding_direction, exact_operation, float, float, float) noexcept;
template double rounded(rounding_direction, exact_operation, double, double, double) noexcept;

}  // namespace cudasim
