// cuRAND, in kernels and from the host.

#include <curand_kernel.h>

#include "arrays.hpp"

namespace {

// A GPU's fast sine is within 2^-21 of the true one, the angle is rounded differently by as much,
// and the radius is below 7.
constexpr double normal_bound = 7 * 0x1p-19;
constexpr double double_normal_bound = 7 * 32 * double_unit;

template <typename State>
__global__ void uniforms(unsigned long long seed, unsigned long long far, double* out) {
    State state;
    curand_init(seed, far * threadIdx.x, far / 3 + threadIdx.x, &state);
    out += 16 * threadIdx.x;
    for (int i = 0; i < 6; ++i) *out++ = curand(&state);
    *out++ = curand_uniform(&state);
    *out++ = curand_uniform_double(&state);
    skipahead(far + 2, &state);
    skipahead_sequence(5, &state);
    *out++ = curand(&state);
    if constexpr (std::is_same_v<State, curandStatePhilox4_32_10_t>) {
        const uint4 four = curand4(&state);
        *out++ = four.x + 2.0 * four.w;
        *out++ = curand_uniform4(&state).z;
        *out++ = curand_uniform2_double(&state).y;
    }
}

template <typename State>
__global__ void normals(State* state, double* out) {
    curand_init(5, 1, 1, state);
    for (int i = 0; i < 3; ++i) *out++ = curand_normal(state);
    *out++ = log(curand_log_normal(state, 0.0F, 1.0F));
    *out++ = curand_normal2(state).y;
    for (int i = 0; i < 3; ++i) *out++ = curand_normal_double(state);
    *out++ = log(curand_log_normal_double(state, 0.0, 1.0));
    *out++ = curand_normal2_double(state).y;
}

template <typename State>
void see_in_kernels() {
    SEE(sizeof(State));
    double* out = pinned<double>();
    // clang-format off
    for (const unsigned long long far : {1ULL, 1000003ULL, 0x7edcba9876543210ULL}) {
        uniforms<State><<<1, 64>>>(far * 1234, far, out);
        SEE(digest(out, 1024));
    }
    normals<<<1, 1>>>(on_device<State>(), out);
    // clang-format on
    ok(cudaDeviceSynchronize());
    for (int i = 0; i < 10; ++i) SEE_NEAR(i < 5 ? normal_bound : double_normal_bound, out[i]);
}

// `turn` results take each subsequence once.
void see_from_host(curandStatus_t (*create)(curandGenerator_t*, curandRngType_t),
                   curandRngType_t type, int turn) {
    curandGenerator_t generator = nullptr;
    SEE(create(&generator, type));
    auto* words = pinned<unsigned>(turn + 9);
    auto* floats = pinned<float>(turn + 9);
    auto* doubles = pinned<double>(turn + 9);
    curandGenerate(generator, words, 7);
    SEE(digest(words, 8));
    curandSetPseudoRandomGeneratorSeed(generator, 1234);
    curandGenerateUniform(generator, floats, turn + 3);
    SEE(digest(floats, turn + 4));
    curandGenerateUniformDouble(generator, doubles, turn + 6);
    SEE(digest(doubles, turn + 7));

    curandGenerateNormal(generator, floats, 6, 10, 2);
    curandGenerateLogNormalDouble(generator, doubles, 6, 0, 1);
    ok(cudaDeviceSynchronize());
    for (const int i : {0, 5}) {
        SEE_NEAR(2 * normal_bound + 32 * float_unit, floats[i]);
        SEE_NEAR(double_normal_bound, std::log(doubles[i]));
    }
    SEE(curandGenerateNormal(generator, floats, 3, 0, 1));

    for (const int offset : {3, 5 * turn + 6}) {
        curandSetGeneratorOffset(generator, offset);
        curandGenerate(generator, words, 100);
        SEE(digest(words, 100));
        curandSetGeneratorOffset(generator, offset);
        curandGenerateUniformDouble(generator, doubles, 100);
        SEE(digest(doubles, 100));
    }
    curandSetPseudoRandomGeneratorSeed(generator, 1ULL << 40);
    curandGenerate(generator, words, 100);
    SEE(digest(words, 100));
    curandGenerate(generator, words, turn + 5);
    curandGenerateUniformDouble(generator, doubles, turn);
    curandSetPseudoRandomGeneratorSeed(generator, 1ULL << 40);
    curandGenerate(generator, words, 100);
    SEE(digest(words, 100));
    SEE(curandDestroyGenerator(generator));
}

}  // namespace

PROBE(curand_xorwow) {
    see_in_kernels<curandState>();
    see_from_host(curandCreateGenerator, CURAND_RNG_PSEUDO_DEFAULT, 4096);
    see_from_host(curandCreateGeneratorHost, CURAND_RNG_PSEUDO_XORWOW, 4096);
}

PROBE(curand_philox) {
    see_in_kernels<curandStatePhilox4_32_10_t>();
    see_from_host(curandCreateGenerator, CURAND_RNG_PSEUDO_PHILOX4_32_10, 4 * 65536);
}

template <typename State, typename Vectors>
__global__ void draw_evenly(Vectors* vectors, double* out) {
    State state;
    curand_init(vectors[threadIdx.x], 1000 * threadIdx.x, &state);
    out += 3 * threadIdx.x;
    out[0] = curand(&state);
    out[1] = curand_uniform(&state);
    skipahead(77U, &state);
    out[2] = curand_uniform_double(&state);
}

template <typename State, typename Vectors>
void see_sobol(curandRngType type, Vectors* all) {
    SEE(digest(all, 3667));
    Vectors* const some = reinterpret_cast<Vectors*>(pinned(40 * sizeof(Vectors)));
    std::memcpy(some, all, 40 * sizeof(Vectors));
    double* const doubles = pinned<double>(300);
    float* const floats = pinned<float>(300);
    unsigned* const words = pinned<unsigned>(300);
    draw_evenly<State><<<1, 40>>>(some, doubles);
    SEE(sizeof(State));
    SEE(digest(doubles, 120));

    curandGenerator_t generator = nullptr;
    curandCreateGenerator(&generator, type);
    SEE(curandSetPseudoRandomGeneratorSeed(generator, 1));
    SEE(curandSetQuasiRandomGeneratorDimensions(generator, 0));
    curandSetQuasiRandomGeneratorDimensions(generator, 3);
    SEE(curandGenerateUniform(generator, floats, 100));
    SEE(curandGenerateUniform(generator, floats, 300), digest(floats, 300));
    SEE(curandGenerateUniformDouble(generator, doubles, 30), digest(doubles, 30));
    curandSetGeneratorOffset(generator, 12345);
    SEE(curandGenerate(generator, words, 300));
    SEE(digest(words, 300));
}

PROBE(curand_sobol) {
    curandDirectionVectors32_t* narrow = nullptr;
    curandDirectionVectors64_t* wide = nullptr;
    curandGetDirectionVectors32(&narrow, CURAND_DIRECTION_VECTORS_32_JOEKUO6);
    curandGetDirectionVectors64(&wide, CURAND_DIRECTION_VECTORS_64_JOEKUO6);
    see_sobol<curandStateSobol32>(CURAND_RNG_QUASI_SOBOL32, narrow);
    see_sobol<curandStateSobol64>(CURAND_RNG_QUASI_SOBOL64, wide);
}
