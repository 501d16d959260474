// CUDA's atomic functions. Scopes make no difference here, so all three spellings are one.
// They are templates so that a program's own version, written for an old GPU, takes precedence.
#pragma once

#include "device_calls.h"

#define CUDASIM_SCOPED_ATOMIC(name, operation, T)                                           \
    template <typename = void>                                                              \
    CUDASIM_INLINE T name(T* address, T value) {                                            \
        return cudasim::atomic<T>(cudasim::atomic_operation::operation, address, value, 0); \
    }

#define CUDASIM_SCOPED_CAS(name, operation, T)                                                     \
    template <typename = void>                                                                     \
    CUDASIM_INLINE T name(T* address, T expected, T value) {                                       \
        return cudasim::atomic<T>(cudasim::atomic_operation::operation, address, value, expected); \
    }

#define CUDASIM_ALL_SCOPES(DEFINE, name, operation, T) \
    DEFINE(name, operation, T)                         \
    DEFINE(name##_block, operation, T)                 \
    DEFINE(name##_system, operation, T)

#define CUDASIM_ATOMIC(name, operation, T) \
    CUDASIM_ALL_SCOPES(CUDASIM_SCOPED_ATOMIC, name, operation, T)

#define CUDASIM_INTEGER_ATOMICS(T)        \
    CUDASIM_ATOMIC(atomicMin, min, T)     \
    CUDASIM_ATOMIC(atomicMax, max, T)     \
    CUDASIM_ATOMIC(atomicAnd, bit_and, T) \
    CUDASIM_ATOMIC(atomicOr, bit_or, T)   \
    CUDASIM_ATOMIC(atomicXor, bit_xor, T)

#define CUDASIM_COMMON_ATOMICS(T)           \
    CUDASIM_INTEGER_ATOMICS(T)              \
    CUDASIM_ATOMIC(atomicAdd, add, T)       \
    CUDASIM_ATOMIC(atomicExch, exchange, T) \
    CUDASIM_ALL_SCOPES(CUDASIM_SCOPED_CAS, atomicCAS, compare_and_swap, T)

// NOLINTBEGIN(bugprone-macro-parentheses): a type cannot be put in parentheses.
CUDASIM_COMMON_ATOMICS(int)
CUDASIM_COMMON_ATOMICS(unsigned)
CUDASIM_COMMON_ATOMICS(unsigned long long)
CUDASIM_INTEGER_ATOMICS(long long)
CUDASIM_ATOMIC(atomicSub, subtract, int)
CUDASIM_ATOMIC(atomicSub, subtract, unsigned)
CUDASIM_ATOMIC(atomicInc, increment, unsigned)
CUDASIM_ATOMIC(atomicDec, decrement, unsigned)
CUDASIM_ATOMIC(atomicAdd, add, float)
CUDASIM_ATOMIC(atomicAdd, add, double)
CUDASIM_ATOMIC(atomicExch, exchange, float)
CUDASIM_SCOPED_CAS(atomicCAS, compare_and_swap, unsigned short)
// NOLINTEND(bugprone-macro-parentheses)

#undef CUDASIM_SCOPED_ATOMIC
#undef CUDASIM_SCOPED_CAS
#undef CUDASIM_ALL_SCOPES
#undef CUDASIM_ATOMIC
#undef CUDASIM_INTEGER_ATOMICS
#undef CUDASIM_COMMON_ATOMICS
