// An arctangent and a logarithm that give the same bits on every machine.
//
// IEEE 754 fixes the result of +, -, *, / and sqrt, but not of these two, and CUDA's library and
// the host's do differ in the last bit. That shows in about one fitted track in 100,000. With these
// instead, every back end gives identical results, and the tests need no tolerance.
#pragma once

#include <bit>
#include <cmath>
#include <cstdint>
#include <numbers>

#include "algebra/host_device.hpp"

namespace pixeltrack {

// 1 + q/3 + q^2/5 + ... Times x, that is atan(x) for q = -x^2, and atanh(x) for q = x^2.
template <int term_count, int term = 0>
HOST_DEVICE double odd_series(double q) {
    constexpr double coefficient = 1.0 / (2 * term + 1);
    if constexpr (term + 1 == term_count) {
        return coefficient;
    } else {
        return coefficient + q * odd_series<term_count, term + 1>(q);
    }
}

// NaN if both arguments are 0.
HOST_DEVICE inline double portable_atan2(double y, double x) {
    using std::numbers::pi;
    const bool steep = fabs(y) > fabs(x);
    const double small = fabs(steep ? x : y);
    const double large = fabs(steep ? y : x);
    // Measure from the axis or from the diagonal, whichever is nearer, so that the series is short.
    const bool near_diagonal = small > (std::numbers::sqrt2 - 1) * large;
    const double t =
        (near_diagonal ? small - large : small) / (near_diagonal ? small + large : large);
    double angle = (near_diagonal ? pi / 4 : 0) + t * odd_series<20>(-t * t);
    if (steep) angle = pi / 2 - angle;
    if (x < 0) angle = pi - angle;
    return y < 0 ? -angle : angle;
}

// For a finite x of at least 2^-1022. Any other gives a finite number that means nothing.
HOST_DEVICE inline double portable_log(double x) {
    // This is frexp() written out, since a loop that calls the library cannot be vectorised. A
    // double is a sign, 11 bits of exponent and 52 of mantissa; an exponent of 1022 means [0.5, 1).
    const auto bits = std::bit_cast<std::uint64_t>(x);
    double exponent = static_cast<int>(bits >> 52) - 1022;
    double mantissa = std::bit_cast<double>(bits % (1ULL << 52) | 1022ULL << 52);
    if (mantissa < std::numbers::sqrt2 / 2) {
        mantissa *= 2;
        --exponent;
    }
    const double t = (mantissa - 1) / (mantissa + 1);
    return exponent * std::numbers::ln2 + 2 * t * odd_series<11>(t * t);
}

}  // namespace pixeltrack
