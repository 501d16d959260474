// What nvcc builds with no flags, though it looks like something in refused.cu.

#include <algorithm>
#include <cassert>
#include <cmath>
#include <cstdio>
#include <initializer_list>
#include <new>
#include <utility>
#include <vector>

namespace overloads {
int f(float x) { return int(x); } __device__ int f(int x) { return x; }
__global__ void k(int* v) { *v = f(*v); }
int g(float x) { return f(x); }
}

namespace specifier_elsewhere {
__device__ int in_another_file(int x);
struct box {
    __host__ __device__ int area() const;
    int volume() const;
    int side;
};
int box::area() const { return side * side; }
__device__ int box::volume() const { return side * area(); }
__global__ void k(box b, int* v) { *v = b.area() + b.volume() + in_another_file(*v); }
int g(box b) { return b.area(); }
}

namespace specifier_for_device_pass_only {
#ifdef __CUDA_ARCH__
#define BOTH __host__ __device__
#define TABLE __device__ constexpr
#else
#define BOTH
#define TABLE constexpr
#endif
TABLE int weights[] = {1, 2};
BOTH inline int thrice(int x) { return 3 * x; }
__global__ void k(int* v) { *v = thrice(weights[*v]); }
}

namespace written_by_the_compiler {
struct inner {
    __host__ __device__ inner() {}
    __host__ __device__ inner(const inner&) {}
    __host__ __device__ inner& operator=(const inner&) { return *this; }
};
struct outer { inner part; int x = 1; outer() = default; outer(int) {} };
struct derived : inner {
    using inner::inner;
};
__global__ void k(outer* p) {
    outer a, b = a;
    derived d;
    *p = b;
}
}

namespace arguments_with_destructors {
struct on_host {
    ~on_host() {}
    int x;
};
struct on_device {
    on_device() = default;
    __device__ on_device(const on_device&) {}
    __device__ ~on_device() {}
};
__global__ void k(on_host a, on_device, int* v) { *v = a.x; }
void run(on_host* a, on_device* b, int* v) { k<<<1, 1>>>(*a, *b, v); }
}

namespace library {
__global__ void k(float* v, char* bytes) {
    v[0] = std::sqrt(v[0]) + sinf(v[1]) + std::abs(v[2]) + fabs(v[3]) + std::isnan(v[4]) +
           std::pow(v[5], v[6]) + min(v[7], 1.F) + rsqrtf(v[8]) + abs(int(v[9])) + clock();
    for (float each : {v[0], v[1]}) v[2] += std::move(each) + std::forward<float>(each);
    memcpy(bytes, v, 4);
    memset(bytes, 0, 4);
    free(malloc(4));
    delete[] new int[3];
    new (bytes) float(1);
    assert(v[0] > 0);
    printf("rand(%f)\n", v[0]);
}
float on_host(float x) { return rsqrtf(x) + min(x, 1.F); }
}

namespace lambdas {
template <typename F>
__host__ __device__ int apply(F f, int x) { return f(x); }
__device__ int twice(int x) { return 2 * x; }
__global__ void k(int* v) {
    const auto outer = [&](int x) { return [=] { return twice(x); }(); };
    *v = apply(outer, *v);
}
int on_host(int x) { return apply([](int y) { return y + rand(); }, x); }
}

namespace constants {
struct pair {
    int first, second;
};
constexpr int size = 4;
const float scale = 2;
constexpr pair both = {1, 2};
int count;
__device__ int on_device;
__device__ int first_of(pair p) { return p.first; }
__global__ void k(int* v, pair* p, int count) {
    *p = both;
    v[0] = (v[1] != 0 ? size : 1) * scale + both.second + first_of(both) + count + on_device +
           sizeof constants::count;
}
int read_on_host() { return on_device + threadIdx.x; }
}

namespace both_sides {
int on_host() { return 1; }
__host__ __device__ int side(int* v) {
#ifdef __CUDA_ARCH__
    return atomicAdd(v, 1);
#else
    if (*v < 0) throw 1;
    return on_host();
#endif
}
__host__ __device__ int careless() {
    // warned: the __host__ __device__ function 'careless' calls 'both_sides::on_host'
    return on_host();
}
__global__ void k(int* v) { *v = side(v) + careless(); }
}

namespace shared_names {
template <typename T>
__global__ void k() {
    extern __shared__ unsigned char slots[];
    reinterpret_cast<T*>(slots)[0] = 1;
}
void run() { k<int><<<1, 1, 8>>>(), k<double><<<1, 1, 8>>>(); }
namespace inner {
__global__ void other() {
    extern __shared__ float slots[];
    slots[0] = 1;
}
}
}

namespace missing_return {
__device__ int set(int* v) {
    *v = 1;
    // warned: [-Wreturn-type]
}
}
