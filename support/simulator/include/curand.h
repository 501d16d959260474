// cuRAND's host API, with the XORWOW, Philox and Sobol generators in their default order.
#pragma once

#include "cudasim/libraries/generators.h"
#include "cudasim/libraries/launcher.h"
#include "cudasim/libraries/sobol.h"

#define CURAND_H_
#define CURAND_VERSION 10400

enum curandStatus {
    CURAND_STATUS_SUCCESS,
    CURAND_STATUS_VERSION_MISMATCH = 100,
    CURAND_STATUS_NOT_INITIALIZED,
    CURAND_STATUS_ALLOCATION_FAILED,
    CURAND_STATUS_TYPE_ERROR,
    CURAND_STATUS_OUT_OF_RANGE,
    CURAND_STATUS_LENGTH_NOT_MULTIPLE,
    CURAND_STATUS_DOUBLE_PRECISION_REQUIRED,
    CURAND_STATUS_LAUNCH_FAILURE = 201,
    CURAND_STATUS_PREEXISTING_FAILURE,
    CURAND_STATUS_INITIALIZATION_FAILED,
    CURAND_STATUS_ARCH_MISMATCH,
    CURAND_STATUS_INTERNAL_ERROR = 999,
};
using curandStatus_t = curandStatus;

enum curandRngType {
    CURAND_RNG_PSEUDO_DEFAULT = 100,
    CURAND_RNG_PSEUDO_XORWOW,
    CURAND_RNG_PSEUDO_PHILOX4_32_10 = 161,
    CURAND_RNG_QUASI_DEFAULT = 200,
    CURAND_RNG_QUASI_SOBOL32,
    CURAND_RNG_QUASI_SOBOL64 = 203,
};
using curandRngType_t = curandRngType;

// For XORWOW and Philox, the first three are the same.
enum curandOrdering {
    CURAND_ORDERING_PSEUDO_BEST = 100,
    CURAND_ORDERING_PSEUDO_DEFAULT,
    CURAND_ORDERING_PSEUDO_LEGACY = 103,
    CURAND_ORDERING_QUASI_DEFAULT = 201,
};
using curandOrdering_t = curandOrdering;

enum curandDirectionVectorSet_t {
    CURAND_DIRECTION_VECTORS_32_JOEKUO6 = 101,
    CURAND_DIRECTION_VECTORS_64_JOEKUO6 = 103
};
using curandDirectionVectors32_t = unsigned[32];
using curandDirectionVectors64_t = unsigned long long[64];

// Its results come in draws, which the subsequences make in turn. XORWOW has 4,096 of those, and a
// draw is one result or one pair of normal ones. Philox has 65,536, and a draw is four results.
struct curandGenerator_st {
    bool is_philox;
    bool is_on_host;
    int sobol_bit_count;  // 0 for the others
    unsigned dimension_count = 1;
    cudaStream_t stream = nullptr;
    unsigned long long seed = 0;

    // In results for Philox, in draws for XORWOW, and in points for Sobol.
    unsigned long long offset = 0;
    unsigned long long first_offset = 0;  // when the subsequences were last started
    bool is_started = false;

    unsigned long long* used_counts = nullptr;  // of each subsequence's numbers, since then

    unsigned subsequence_count() const { return is_philox ? 65536 : 4096; }
};
using curandGenerator_t = curandGenerator_st*;

namespace cudasim::random {

inline curandStatus create(curandGenerator_t* made, curandRngType type, bool is_on_host) {
    const bool is_philox = type == CURAND_RNG_PSEUDO_PHILOX4_32_10;
    const int sobol_bit_count =
        type == CURAND_RNG_QUASI_SOBOL64                                       ? 64
        : type == CURAND_RNG_QUASI_DEFAULT || type == CURAND_RNG_QUASI_SOBOL32 ? 32
                                                                               : 0;
    if (!is_philox && sobol_bit_count == 0 && type != CURAND_RNG_PSEUDO_DEFAULT &&
        type != CURAND_RNG_PSEUDO_XORWOW)
        return CURAND_STATUS_TYPE_ERROR;
    curandGenerator_st generator = {is_philox, is_on_host, sobol_bit_count};
    if (is_on_host) {
        generator.used_counts = new unsigned long long[generator.subsequence_count()];
    } else {
        name_next_allocation("cuRAND state");
        const size_t size_bytes = generator.subsequence_count() * sizeof *generator.used_counts;
        if (cudaMalloc(&generator.used_counts, size_bytes) != cudaSuccess)
            return CURAND_STATUS_INITIALIZATION_FAILED;
    }
    *made = new curandGenerator_st(generator);
    return CURAND_STATUS_SUCCESS;
}

// Counts the numbers that a distribution takes.
template <typename State>
struct metered {
    State state;
    unsigned long long used_count;

    unsigned next() { return ++used_count, state.next(); }
};

// A thread makes all the draws of one subsequence. Results are numbered through all draws, and
// `out` gets `count` of them, from where the generator stands.
template <typename State, int draw_size, int made_count, typename T, typename Make>
curandStatus fill(const char* name, curandGenerator_st& generator, T* out, size_t count,
                  Make make) {
    using number = unsigned long long;
    constexpr bool is_philox = std::is_same_v<State, curandStatePhilox4_32_10>;
    const curandGenerator_st was = generator;
    const number turn = was.subsequence_count();
    const number first = is_philox ? was.offset : was.offset * draw_size;
    const number first_draw = first / draw_size;
    const number end_draw = (first + count + draw_size - 1) / draw_size;

    const auto run = [=](library::count_t thread) {
        const number subsequence = (first_draw + thread) % turn;
        metered<State> source = {State::seeded(was.seed), was.used_counts[subsequence]};
        const number skipped_draws = was.first_offset / (is_philox ? 4 : 1);
        const number skipped_turns = (skipped_draws + turn - 1 - subsequence) / turn;
        source.state.skip(subsequence, skipped_turns * (is_philox ? 4 : 1) + source.used_count);
        for (number draw = first_draw + thread; draw < end_draw; draw += turn) {
            T results[draw_size];
            for (int j = 0; j < draw_size; j += made_count) make(source, results + j);
            for (int j = 0; j < draw_size; ++j) {
                if (draw * draw_size + j - first < count)
                    out[draw * draw_size + j - first] = results[j];
            }
            // The rest of a draw is left for the next call, which makes all of it again.
            if ((draw + 1) * draw_size > first + count) break;
            was.used_counts[subsequence] = source.used_count;
        }
    };
    const auto clear = [=](library::count_t i) { was.used_counts[i] = 0; };

    const number thread_count = count > 0 ? library::at_most(turn, end_draw - first_draw) : 0;
    library::launcher call = {name, was.stream};
    if (was.is_on_host) {
        for (number i = 0; i < turn && !was.is_started; ++i) clear(i);
        for (number i = 0; i < thread_count; ++i) run(i);
    } else {
        if (!was.is_started) call.for_items(turn, clear);
        call.for_threads(thread_count, run);
    }
    generator.is_started = true;
    generator.offset += is_philox ? count : count / draw_size;
    return call.status == cudaSuccess ? CURAND_STATUS_SUCCESS : CURAND_STATUS_LAUNCH_FAILURE;
}

[[noreturn]] inline void lack_dimension() {
    lacks("Sobol sequence of more than 3,667 dimensions", "use fewer.");
}

// `out` gets the first coordinate of all the points, then the second, and so on.
template <typename Word, typename T>
curandStatus fill_evenly(const char* name, curandGenerator_st& generator, T* out, size_t count) {
    if (count % generator.dimension_count != 0) return CURAND_STATUS_LENGTH_NOT_MULTIPLE;
    const size_t point_count = count / generator.dimension_count;
    const Word first = std::exchange(generator.offset, generator.offset + point_count);
    library::launcher call = {name, generator.stream};
    for (size_t dimension = 0; dimension < generator.dimension_count; ++dimension) {
        sobol<Word> state = {};
        for (int i = 0; i < state.bit_count; ++i)
            state.directions[i] = direction_vectors<Word>()[dimension * state.bit_count + i];
        const auto run = [=](library::count_t i) {
            const Word bits = sobol<Word>::value_at(state.directions, first + i);
            out[dimension * point_count + i] = sobol_result<T>(bits);
        };
        for (size_t i = 0; i < point_count && generator.is_on_host; ++i) run(i);
        if (!generator.is_on_host) call.for_items(point_count, run);
    }
    return call.status == cudaSuccess ? CURAND_STATUS_SUCCESS : CURAND_STATUS_LAUNCH_FAILURE;
}

// make(source, to) writes `made_count` results.
template <int made_count, typename T, typename Make>
curandStatus generate(const char* name, curandGenerator_t generator, T* out, size_t count,
                      Make make) {
    if (generator == nullptr) return CURAND_STATUS_NOT_INITIALIZED;
    if (const int bit_count = generator->sobol_bit_count; bit_count != 0) {
        if (made_count != 1)
            lacks("normal numbers from a Sobol generator", "transform uniform ones.");
        if (bit_count == 32) return fill_evenly<unsigned>(name, *generator, out, count);
        return std::is_integral_v<T>
                   ? CURAND_STATUS_TYPE_ERROR
                   : fill_evenly<unsigned long long>(name, *generator, out, count);
    }
    if (!generator->is_started) generator->first_offset = generator->offset;
    if (generator->is_philox)
        return fill<curandStatePhilox4_32_10, 4, made_count>(name, *generator, out, count, make);
    if (count % made_count != 0) return CURAND_STATUS_LENGTH_NOT_MULTIPLE;
    return fill<curandStateXORWOW, made_count, made_count>(name, *generator, out, count, make);
}

template <typename Change>
curandStatus change(curandGenerator_t generator, Change make_change) {
    if (generator == nullptr) return CURAND_STATUS_NOT_INITIALIZED;
    make_change();
    return CURAND_STATUS_SUCCESS;
}

}  // namespace cudasim::random

inline curandStatus curandCreateGenerator(curandGenerator_t* made, curandRngType type) {
    return cudasim::random::create(made, type, false);
}

inline curandStatus curandCreateGeneratorHost(curandGenerator_t* made, curandRngType type) {
    return cudasim::random::create(made, type, true);
}

inline curandStatus curandDestroyGenerator(curandGenerator_t generator) {
    return cudasim::random::change(generator, [&] {
        generator->is_on_host ? delete[] generator->used_counts
                              : void(cudaFree(generator->used_counts));
        delete generator;
    });
}

inline curandStatus curandSetStream(curandGenerator_t generator, cudaStream_t stream) {
    return cudasim::random::change(generator, [&] { generator->stream = stream; });
}

inline curandStatus curandSetPseudoRandomGeneratorSeed(curandGenerator_t generator,
                                                       unsigned long long seed) {
    if (generator != nullptr && generator->sobol_bit_count != 0) return CURAND_STATUS_TYPE_ERROR;
    return cudasim::random::change(generator, [&] {
        if (std::exchange(generator->seed, seed) == seed) return;
        // A new seed does not go back to the start. cuRAND goes on by the draws that it has made.
        if (generator->is_started && generator->is_philox)
            generator->offset =
                generator->first_offset + generator->offset / 4 - generator->first_offset / 4;
        generator->is_started = false;
    });
}

inline curandStatus curandSetGeneratorOffset(curandGenerator_t generator,
                                             unsigned long long offset) {
    return cudasim::random::change(generator, [&] {
        generator->offset = offset;
        generator->is_started = false;
    });
}

inline curandStatus curandSetGeneratorOrdering(curandGenerator_t generator, curandOrdering) {
    return cudasim::random::change(generator, [] {});
}

inline curandStatus curandSetQuasiRandomGeneratorDimensions(curandGenerator_t generator,
                                                            unsigned count) {
    if (generator != nullptr && generator->sobol_bit_count == 0) return CURAND_STATUS_TYPE_ERROR;
    if (count == 0 || count > cudasim::random::curand_dimension_count)
        return CURAND_STATUS_OUT_OF_RANGE;
    if (count > cudasim::random::sobol_dimension_count) cudasim::random::lack_dimension();
    return cudasim::random::change(generator, [&] { generator->dimension_count = count; });
}

inline curandStatus curandGetDirectionVectors32(curandDirectionVectors32_t** vectors,
                                                curandDirectionVectorSet_t set) {
    *vectors = (curandDirectionVectors32_t*)cudasim::random::direction_vectors<unsigned>();
    return set == CURAND_DIRECTION_VECTORS_32_JOEKUO6 ? CURAND_STATUS_SUCCESS
                                                      : CURAND_STATUS_OUT_OF_RANGE;
}

inline curandStatus curandGetDirectionVectors64(curandDirectionVectors64_t** vectors,
                                                curandDirectionVectorSet_t set) {
    *vectors =
        (curandDirectionVectors64_t*)cudasim::random::direction_vectors<unsigned long long>();
    return set == CURAND_DIRECTION_VECTORS_64_JOEKUO6 ? CURAND_STATUS_SUCCESS
                                                      : CURAND_STATUS_OUT_OF_RANGE;
}

// These are templates only so that a program does not pay to compile those that it does not call.
template <int made_count = 1>
curandStatus curandGenerate(curandGenerator_t generator, unsigned* out, size_t count) {
    return cudasim::random::generate<made_count>(
        __func__, generator, out, count, [](auto& source, unsigned* to) { *to = source.next(); });
}

#define CUDASIM_NORMAL(name, T, ...)                                                            \
    template <int made_count = 2>                                                               \
    curandStatus name(curandGenerator_t generator, T* out, size_t count, T mean, T deviation) { \
        return cudasim::random::generate<made_count>(                                           \
            __func__, generator, out, count, [=](auto& source, T* to) {                         \
                const auto [x, y] = cudasim::random::normals<T>(source);                        \
                to[0] = __VA_ARGS__(mean + deviation * x);                                      \
                to[1] = __VA_ARGS__(mean + deviation * y);                                      \
            });                                                                                 \
    }
#define CUDASIM_DISTRIBUTIONS(T, suffix)                                             \
    template <int made_count = 1>                                                    \
    curandStatus curandGenerateUniform##suffix(curandGenerator_t generator, T* out,  \
                                               size_t count) {                       \
        return cudasim::random::generate<made_count>(                                \
            __func__, generator, out, count,                                         \
            [](auto& source, T* to) { *to = cudasim::random::uniform<T>(source); }); \
    }                                                                                \
    CUDASIM_NORMAL(curandGenerateNormal##suffix, T, )                                \
    CUDASIM_NORMAL(curandGenerateLogNormal##suffix, T, exp)
CUDASIM_DISTRIBUTIONS(float, )
CUDASIM_DISTRIBUTIONS(double, Double)
#undef CUDASIM_NORMAL
#undef CUDASIM_DISTRIBUTIONS
