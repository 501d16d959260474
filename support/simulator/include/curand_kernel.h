// cuRAND in device code, with XORWOW, Philox and Sobol. The sequences are the real ones.
#pragma once

#include "cudasim/libraries/generators.h"
#include "curand.h"

using curandStateXORWOW_t = curandStateXORWOW;
using curandState = curandStateXORWOW;
using curandState_t = curandStateXORWOW;
using curandStatePhilox4_32_10_t = curandStatePhilox4_32_10;

namespace cudasim::random {

template <typename T, typename Make>
CUDASIM_INLINE T one_of_two(spares::kind wanted, spares::kind& waiting, T& spare, Make make) {
    if (waiting == wanted) {
        waiting = spares::none;
        return spare;
    }
    const two<T> made = make();
    waiting = wanted;
    spare = made.y;
    return made.x;
}

}  // namespace cudasim::random

template <typename State>
__device__ CUDASIM_INLINE void curand_init(unsigned long long seed, unsigned long long subsequence,
                                           unsigned long long offset, State* state) {
    State made = State::seeded(seed);
    made.skip(subsequence, offset);
    *state = made;
}

template <typename State>
__device__ CUDASIM_INLINE void skipahead(unsigned long long count, State* state) {
    state->skip(0, count);
}

template <typename State>
__device__ CUDASIM_INLINE void skipahead_sequence(unsigned long long count, State* state) {
    state->skip(count, 0);
}

// --- Uniform ---

template <typename State>
__device__ CUDASIM_INLINE unsigned curand(State* state) {
    return state->next();
}

template <typename State>
__device__ CUDASIM_INLINE float curand_uniform(State* state) {
    return cudasim::random::uniform<float>(*state);
}

__device__ CUDASIM_INLINE double curand_uniform_double(curandStateXORWOW* state) {
    return cudasim::random::uniform<double>(*state);
}

// This one has only 32 random bits.
__device__ CUDASIM_INLINE double curand_uniform_double(curandStatePhilox4_32_10* state) {
    return (state->next() + 1.0) * 0x1p-32;
}

// --- Normal and log-normal, singly and in pairs ---

#define CUDASIM_NORMALS(T, suffix)                                                                 \
    template <typename State>                                                                      \
    __device__ CUDASIM_INLINE T##2 curand_normal2##suffix(State* state) {                          \
        const auto [x, y] = cudasim::random::normals<T>(*state);                                   \
        return {x, y};                                                                             \
    }                                                                                              \
    template <typename State>                                                                      \
    __device__ CUDASIM_INLINE T##2 curand_log_normal2##suffix(State* state, T mean, T deviation) { \
        const auto [x, y] = cudasim::random::log_normals(*state, mean, deviation);                 \
        return {x, y};                                                                             \
    }                                                                                              \
    template <typename State>                                                                      \
    __device__ CUDASIM_INLINE T curand_normal##suffix(State* state) {                              \
        auto& kept = state->spares;                                                                \
        return one_of_two(kept.normal, kept.T##_kind, kept.T##_value,                              \
                          [&] { return cudasim::random::normals<T>(*state); });                    \
    }                                                                                              \
    template <typename State>                                                                      \
    __device__ CUDASIM_INLINE T curand_log_normal##suffix(State* state, T mean, T deviation) {     \
        auto& kept = state->spares;                                                                \
        return one_of_two(kept.log_normal, kept.T##_kind, kept.T##_value,                          \
                          [&] { return cudasim::random::log_normals(*state, mean, deviation); });  \
    }
CUDASIM_NORMALS(float, )
CUDASIM_NORMALS(double, _double)
#undef CUDASIM_NORMALS

// --- Several at once, from Philox ---

__device__ CUDASIM_INLINE uint4 curand4(curandStatePhilox4_32_10* state) {
    return {curand(state), curand(state), curand(state), curand(state)};
}

__device__ CUDASIM_INLINE float4 curand_uniform4(curandStatePhilox4_32_10* state) {
    return {curand_uniform(state), curand_uniform(state), curand_uniform(state),
            curand_uniform(state)};
}

__device__ CUDASIM_INLINE double2 curand_uniform2_double(curandStatePhilox4_32_10* state) {
    return {cudasim::random::uniform<double>(*state), cudasim::random::uniform<double>(*state)};
}

__device__ CUDASIM_INLINE float4 curand_normal4(curandStatePhilox4_32_10* state) {
    const float2 first = curand_normal2(state);
    const float2 second = curand_normal2(state);
    return {first.x, first.y, second.x, second.y};
}

// --- Sobol, with bits and uniform numbers only ---

using curandStateSobol32 = cudasim::random::sobol<unsigned>;
using curandStateSobol64 = cudasim::random::sobol<unsigned long long>;
using curandStateSobol32_t = curandStateSobol32;
using curandStateSobol64_t = curandStateSobol64;

template <typename Word>
__device__ void curand_init(const Word* directions, unsigned long long offset,
                            cudasim::random::sobol<Word>* state) {
    if (directions[0] == 0) cudasim::random::lack_dimension();
    for (int i = 0; i < state->bit_count; ++i) state->directions[i] = directions[i];
    state->index = offset;
    state->value = state->value_at(directions, offset);
    state->scramble = 0;
}

template <typename Word>
__device__ void skipahead(unsigned long long count, cudasim::random::sobol<Word>* state) {
    state->value = state->value_at(state->directions, state->index += count);
}

#define CUDASIM_SOBOL(name, T)                                              \
    template <typename Word>                                                \
    __device__ CUDASIM_INLINE T name(cudasim::random::sobol<Word>* state) { \
        return cudasim::random::sobol_result<T>(state->next());             \
    }
CUDASIM_SOBOL(curand, Word)
CUDASIM_SOBOL(curand_uniform, float)
CUDASIM_SOBOL(curand_uniform_double, double)
#undef CUDASIM_SOBOL
