// float4 and its relatives, with the sizes and alignments that they have in CUDA.
#pragma once

#include "languages.h"

#define CUDASIM_VECTOR(name, T, alignment, parameters, ...)   \
    typedef struct __attribute__((aligned(alignment))) name { \
        T __VA_ARGS__;                                        \
    } name;                                                   \
    CUDASIM_CONSTEXPR name make_##name parameters {           \
        return CUDASIM_MAKE(name, __VA_ARGS__);               \
    }
#define CUDASIM_FOUR(name, T, alignment) \
    CUDASIM_VECTOR(name, T, alignment, (T x, T y, T z, T w), x, y, z, w)
#define CUDASIM_VECTORS(name, T)                                    \
    CUDASIM_VECTOR(name##1, T, sizeof(T), (T x), x)                 \
    CUDASIM_VECTOR(name##2, T, 2 * sizeof(T), (T x, T y), x, y)     \
    CUDASIM_VECTOR(name##3, T, sizeof(T), (T x, T y, T z), x, y, z) \
    CUDASIM_FOUR(name##4, T, sizeof(T) < 4 ? 4 * sizeof(T) : 16)

// CUDA 13 lets a vector of 32 bytes choose its alignment.
#define CUDASIM_WIDE_VECTORS(name, T) \
    CUDASIM_VECTORS(name, T) CUDASIM_FOUR(name##4_16a, T, 16) CUDASIM_FOUR(name##4_32a, T, 32)

CUDASIM_VECTORS(char, signed char)
CUDASIM_VECTORS(uchar, unsigned char)
CUDASIM_VECTORS(short, short)
CUDASIM_VECTORS(ushort, unsigned short)
CUDASIM_VECTORS(int, int)
CUDASIM_VECTORS(uint, unsigned)
CUDASIM_WIDE_VECTORS(long, long)
CUDASIM_WIDE_VECTORS(ulong, unsigned long)
CUDASIM_WIDE_VECTORS(longlong, long long)
CUDASIM_WIDE_VECTORS(ulonglong, unsigned long long)
CUDASIM_VECTORS(float, float)
CUDASIM_WIDE_VECTORS(double, double)

#undef CUDASIM_VECTOR
#undef CUDASIM_FOUR
#undef CUDASIM_VECTORS
#undef CUDASIM_WIDE_VECTORS

typedef struct dim3 {
    unsigned x, y, z;

#ifdef __cplusplus
    constexpr dim3(unsigned width = 1, unsigned height = 1, unsigned depth = 1)
        : x(width), y(height), z(depth) {}
    constexpr dim3(uint3 size) : x(size.x), y(size.y), z(size.z) {}
    constexpr operator uint3() const {
        return {x, y, z};
    }
#endif
} dim3;
