// Where a thread stands, and how the threads of a block or a warp meet.
#pragma once

#include "device_calls.h"
#include "vectors.h"

// Constant as far as any one thread can tell: the executor sets them whenever it switches.
// Reading a constant calls no hook, unless its type has a constructor, as dim3 does.
extern const uint3 threadIdx;
extern const uint3 blockIdx;
extern const uint3 blockDim;
extern const uint3 gridDim;
constexpr int warpSize = 32;

// --- Barriers. The line tells one barrier from another, however the compiler copies them. ---

CUDASIM_INLINE void __syncthreads(int line = __builtin_LINE()) {
    cudasim::barrier(line, false, false);
}

CUDASIM_INLINE int __syncthreads_count(int predicate, int line = __builtin_LINE()) {
    return cudasim::barrier(line, false, predicate != 0);
}

CUDASIM_INLINE int __syncthreads_or(int predicate, int line = __builtin_LINE()) {
    return cudasim::barrier(line, false, predicate != 0) != 0;
}

CUDASIM_INLINE int __syncthreads_and(int predicate, int line = __builtin_LINE()) {
    return cudasim::barrier(line, false, predicate == 0) == 0;
}

CUDASIM_INLINE void __threadfence_block() {
    cudasim::fence(false);
}
CUDASIM_INLINE void __threadfence() {
    cudasim::fence(true);
}
CUDASIM_INLINE void __threadfence_system() {
    cudasim::fence(true);
}
CUDASIM_INLINE void __nanosleep(unsigned /*nanoseconds*/) {
    cudasim::give_way();
}
CUDASIM_INLINE void __trap() {
    cudasim::trap();
}
CUDASIM_INLINE long long clock64() {
    return cudasim::cycle_count();
}

// --- Votes ---

CUDASIM_INLINE unsigned __activemask(int line = __builtin_LINE()) {
    return cudasim::lanes_at(line);
}

CUDASIM_INLINE void __syncwarp(unsigned mask = ~0U) {
    cudasim::ballot(mask, false);
}

CUDASIM_INLINE unsigned __ballot_sync(unsigned mask, int predicate) {
    return cudasim::ballot(mask, predicate != 0);
}

CUDASIM_INLINE int __any_sync(unsigned mask, int predicate) {
    return cudasim::ballot(mask, predicate != 0) != 0;
}

CUDASIM_INLINE int __all_sync(unsigned mask, int predicate) {
    return cudasim::ballot(mask, predicate == 0) == 0;
}

// --- Shuffles and matches. Values travel as their bits, in a word of the same size. ---

#define CUDASIM_SHUFFLE(name, kind, Lane, T, Word)                                            \
    CUDASIM_INLINE T name(unsigned mask, T value, Lane lane, int width = warpSize) {          \
        const Word bits = __builtin_bit_cast(Word, value);                                    \
        return __builtin_bit_cast(                                                            \
            T, (Word)cudasim::shuffle(cudasim::shuffle_kind::kind, mask, bits, lane, width)); \
    }

#define CUDASIM_WARP_OPERATIONS(T, Word)                                             \
    CUDASIM_SHUFFLE(__shfl_sync, from_lane, int, T, Word)                            \
    CUDASIM_SHUFFLE(__shfl_up_sync, up, unsigned, T, Word)                           \
    CUDASIM_SHUFFLE(__shfl_down_sync, down, unsigned, T, Word)                       \
    CUDASIM_SHUFFLE(__shfl_xor_sync, butterfly, int, T, Word)                        \
    CUDASIM_INLINE unsigned __match_any_sync(unsigned mask, T value) {               \
        return cudasim::match(mask, __builtin_bit_cast(Word, value)).equal;          \
    }                                                                                \
    CUDASIM_INLINE unsigned __match_all_sync(unsigned mask, T value, int* all) {     \
        *all = cudasim::match(mask, __builtin_bit_cast(Word, value)).different == 0; \
        return *all ? mask : 0;                                                      \
    }

CUDASIM_WARP_OPERATIONS(int, unsigned)
CUDASIM_WARP_OPERATIONS(unsigned, unsigned)
CUDASIM_WARP_OPERATIONS(float, unsigned)
CUDASIM_WARP_OPERATIONS(long, unsigned long long)
CUDASIM_WARP_OPERATIONS(unsigned long, unsigned long long)
CUDASIM_WARP_OPERATIONS(long long, unsigned long long)
CUDASIM_WARP_OPERATIONS(unsigned long long, unsigned long long)
CUDASIM_WARP_OPERATIONS(double, unsigned long long)

// --- Reductions ---

#define CUDASIM_REDUCE(name, operation, T)                                            \
    CUDASIM_INLINE T name(unsigned mask, T value) {                                   \
        return T(cudasim::reduce(cudasim::atomic_operation::operation, mask, value)); \
    }

CUDASIM_REDUCE(__reduce_add_sync, add, int)
CUDASIM_REDUCE(__reduce_min_sync, min, int)
CUDASIM_REDUCE(__reduce_max_sync, max, int)
CUDASIM_REDUCE(__reduce_add_sync, add, unsigned)
CUDASIM_REDUCE(__reduce_min_sync, min, unsigned)
CUDASIM_REDUCE(__reduce_max_sync, max, unsigned)
CUDASIM_REDUCE(__reduce_and_sync, bit_and, unsigned)
CUDASIM_REDUCE(__reduce_or_sync, bit_or, unsigned)
CUDASIM_REDUCE(__reduce_xor_sync, bit_xor, unsigned)

#undef CUDASIM_SHUFFLE
#undef CUDASIM_WARP_OPERATIONS
#undef CUDASIM_REDUCE
