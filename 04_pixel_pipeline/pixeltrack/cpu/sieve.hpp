// Finds the few candidates that pass a test. The CPU's branch predictor cannot guess which those
// are, so it is quicker to test several with no branch, which the compiler turns into vector
// instructions.
#pragma once

#include <algorithm>
#include <array>
#include <bit>
#include <cstddef>
#include <cstdint>

namespace pixeltrack::cpu {

// The last round overshoots, so whatever `passes` reads needs this many spare elements.
constexpr std::size_t sieve_width = 16;

// Calls found(i), in order, for each i from `first` to before `end` for which passes(i) holds.
template <class test, class action>
void sieve(std::size_t first, std::size_t end, test passes, action found) {
    // Not every processor can shift each element of a vector by its own amount.
    static constexpr std::array<std::uint32_t, sieve_width> bits = {
        1, 2, 4, 8, 16, 32, 64, 128, 256, 512, 1024, 2048, 4096, 8192, 16384, 32768};
    // The predictor also misses each end of the last loop, so that loop takes 64 results at a time.
    for (; first < end; first += 64) {
        const std::size_t count = std::min<std::size_t>(end - first, 64);
        std::uint64_t passed = 0;
        for (std::size_t done = 0; done < count; done += sieve_width) {
            std::uint32_t some = 0;
#pragma GCC unroll 4  // unrolled whole, it would not be vectorised
            for (std::size_t n = 0; n < sieve_width; ++n)
                some |= bits[n] * passes(first + done + n);
            passed |= std::uint64_t{some} << done;
        }
        passed &= UINT64_MAX >> (64 - count);
        for (; passed != 0; passed &= passed - 1) found(first + std::countr_zero(passed));
    }
}

}  // namespace pixeltrack::cpu
