// Sobol's sequences, which cover a cube more evenly than random points do. Each dimension has a
// direction vector for each bit of a point's number.
#pragma once

#include <type_traits>

namespace cudasim::random {

// cuRAND has 20,000. In its tables here, the rest are zeros.
constexpr unsigned sobol_dimension_count = 3667;
constexpr unsigned curand_dimension_count = 20000;

// Joe and Kuo's vectors, dimension after dimension, for unsigned and unsigned long long.
template <typename Word>
Word* direction_vectors() noexcept;

template <typename Word>
struct sobol {
    static constexpr int bit_count = 8 * sizeof(Word);

    Word index;
    Word value;
    Word scramble;  // only so that the size is cuRAND's
    Word directions[bit_count];

    static Word value_at(const Word* directions, Word index) {
        Word value = 0;
        for (Word gray = index ^ index >> 1; gray != 0; gray &= gray - 1)
            value ^= directions[__builtin_ctzll(gray)];
        return value;
    }

    Word next() {
        const Word given = value;
        value ^= directions[++index != 0 ? __builtin_ctzll(index) : bit_count - 1];
        return given;
    }
};

// The bits themselves, or a fraction above 0 and at most 1.
template <typename T, typename Word>
T sobol_result(Word bits) {
    if constexpr (std::is_integral_v<T>) {
        return bits;
    } else if constexpr (sizeof(T) == sizeof(float)) {
        return unsigned(bits >> 8 * (sizeof bits - 4)) * 0x1p-32F + 0x1p-33F;
    } else {
        return sizeof bits == 4 ? (bits + 1.0) * 0x1p-32 : (bits >> 11) * 0x1p-53 + 0x1p-54;
    }
}

}  // namespace cudasim::random
