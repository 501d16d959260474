// Random numbers that are the same everywhere. The C++ standard fixes its engines bit for bit, but
// lets each library draw from a distribution in its own way, so the distributions are here.
//
// Compilers also differ in the order in which they evaluate arguments and operands. Draw at most
// once in an expression, or within braces, which go from left to right.
#pragma once

#include <cmath>
#include <cstdint>
#include <numbers>
#include <random>

#include "pixeltrack/generator/vec3.hpp"

namespace pixeltrack::generator {

class random_source {
public:
    // Each stream of a seed is independent of the others.
    random_source(std::uint32_t seed, std::uint32_t stream) {
        std::seed_seq sequence{seed, stream};
        engine_.seed(sequence);
    }

    // Never exactly 0 or 1, so it is safe to divide by it or take its logarithm.
    double uniform() { return (static_cast<double>(engine_() >> 12) + 0.5) * 0x1p-52; }
    double uniform(double low, double high) { return low + (high - low) * uniform(); }
    double azimuth() { return uniform(-std::numbers::pi, std::numbers::pi); }
    bool chance(double probability) { return uniform() < probability; }
    int below(int count) { return static_cast<int>(engine_() % count); }

    double exponential(double mean) { return -mean * std::log(uniform()); }

    // Of a whole-number shape, which is also its mean.
    double gamma(int shape) {
        double sum = 0;
        for (int i = 0; i < shape; ++i) sum += exponential(1);
        return sum;
    }

    // Counts arrivals one by one, which costs little beside simulating whatever arrived.
    int poisson(double mean) {
        int count = 0;
        while ((mean -= exponential(1)) > 0) ++count;
        return count;
    }

    // Centred on 0. Marsaglia's polar method yields two at a time.
    double gaussian(double deviation) {
        has_spare_ = !has_spare_;
        if (!has_spare_) return deviation * spare_;
        for (;;) {
            const double x = uniform(-1, 1);
            const double y = uniform(-1, 1);
            const double square = x * x + y * y;
            if (square >= 1) continue;
            const double scale = std::sqrt(-2 * std::log(square) / square);
            spare_ = scale * y;
            return deviation * scale * x;
        }
    }

    // Turns a unit vector aside. A small `deviation` is that of the angle, in any plane through
    // the vector; a large one makes all directions equally likely.
    vec3 deflect(const vec3& direction, double deviation) {
        const vec3 kick{gaussian(deviation), gaussian(deviation), gaussian(deviation)};
        return unit(direction + kick);
    }

private:
    std::mt19937_64 engine_;
    double spare_ = 0;
    bool has_spare_ = false;
};

}  // namespace pixeltrack::generator
