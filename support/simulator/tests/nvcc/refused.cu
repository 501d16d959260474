// What nvcc refuses, and so simcc. Each paragraph from the first namespace on is a program of its
// own, and a comment gives part of the message for the line below it.

#include <algorithm>
#include <array>
#include <cstdlib>
#include <iostream>
#include <vector>

namespace forgotten_specifier {
int twice(int x) { return 2 * x; }
// refused: the kernel 'k' calls 'forgotten_specifier::twice', which is for the host only
__global__ void k(int* v) { *v = twice(*v); }
}

namespace from_device_function {
static inline int twice(int x) { return 2 * x; }
// refused: Try: put __device__ before it at
__device__ int f(int x) { return twice(x); }
}

namespace only_declared {
int elsewhere(int x);
// refused: calls 'only_declared::elsewhere'
__global__ void k(int* v) { *v = elsewhere(*v); }
}

namespace overload {
__device__ int f(int x) { return x; } int f(float x) { return int(x); }
// refused: calls 'overload::f'
__global__ void k(int* v) { *v = f(*v) + f(0.5F * *v); }
}

namespace method {
struct box {
    __device__ int width() const { return side; }
    int area() const;
    int side;
};
int box::area() const { return side * side; }
// refused: calls 'method::box::area'
__global__ void k(box b, int* v) { *v = b.width() + b.area(); }
}

namespace constructor {
struct point {
    point(int x) : x(x) {}
    int x;
};
// refused: calls 'constructor::point::point'
__global__ void k(point* p) { *p = 3; }
}

namespace destructor {
struct owner {
    ~owner() {}
};
// refused: calls 'destructor::owner::~owner'
__global__ void k() { owner o; }
}

namespace member_constructor {
struct inner {
    inner() {}
};
struct outer {
    inner part;
};
// refused: calls 'member_constructor::inner::inner'
__global__ void k() { outer o; }
}

namespace operators {
float2 operator+(float2 a, float2 b) { return {a.x + b.x, a.y + b.y}; }
struct view {
    float2& operator[](int i) { return values[i]; }
    float2* values;
};
__global__ void k(float2* p, view v) {
    // refused: calls 'operators::operator+'
    *p = p[1] + p[2];
    // refused: calls 'operators::view::operator[]'
    v[0] = *p;
}
}

namespace templates {
template <typename T>
T square(T x) { return x * x; }
struct negate {
    int operator()(int x) const { return -x; }
};
template <typename F>
__global__ void k(int* v, F f) {
    // refused: calls 'templates::square'
    v[0] = square(v[0]);
    // refused: calls 'templates::negate::operator()'
    v[1] = f(v[1]);
}
void run(int* v) { k<<<1, 1>>>(v, negate()); }
}

namespace host_lambda {
template <typename F>
// refused: the kernel 'k' calls a lambda, which is for the host only
__global__ void k(int* v, F f) { *v = f(*v); }
void run(int* v) { k<<<1, 1>>>(v, [](int x) { return x + 1; }); }
}

namespace lambda_in_kernel {
int twice(int x) { return 2 * x; }
__global__ void k(int* v) {
    // refused: a __device__ lambda calls 'lambda_in_kernel::twice'
    const auto f = [](auto x) { return twice(x); };
    *v = f(*v);
}
}

namespace extended_lambda {
template <typename F>
__global__ void k(F f) { f(); }
// refused: needs the flag --extended-lambda
void run() { k<<<1, 1>>>([] __device__() {}); }
}

namespace container {
// refused: calls 'std::vector::operator[]'
__global__ void k(std::vector<int>* v) { (*v)[0] = 1; }
}

namespace stream {
// refused: operator<<', which is for the host only
__global__ void k() { std::cout << 1; }
}

namespace algorithm {
// refused: calls 'std::sort'
__global__ void k(int* v) { std::sort(v, v + 9); }
}

namespace c_library {
__global__ void k(char* v) {
    // refused: calls 'rand'
    v[0] = char(rand());
    // refused: calls 'strlen'
    v[1] = char(strlen(v));
}
}

namespace constexpr_function {
constexpr int twice(int x) { return 2 * x; }
__global__ void k(int* v) {
    // refused: build with --expt-relaxed-constexpr
    v[0] = std::min(v[0], v[1]);
    // refused: calls 'constexpr_function::twice'
    v[1] = twice(v[1]);
}
}

namespace host_calls_device {
__device__ int twice(int x) { return 2 * x; }
// refused: the host function 'f' calls 'host_calls_device::twice', which is for the device only
int f(int x) { return twice(x); }
}

namespace host_builds_device_object {
struct point {
    __device__ point() {}
};
// refused: Try: put __host__ __device__ before it at
void f() { point p; }
}

namespace both_call_device {
__device__ int halve(int x) { return x / 2; }
// refused: the __host__ __device__ function 'f' calls 'both_call_device::halve'
__host__ __device__ int f(int x) { return halve(x); }
}

namespace host_calls_intrinsic {
void f(int* v) {
    // refused: calls 'atomicAdd'
    atomicAdd(v, 1);
    // refused: calls '__syncthreads'
    __syncthreads();
}
}

namespace host_variable {
int count;
static float table[4];
struct settings {
    static int level;
};
__global__ void k(int* v) {
    // refused: uses 'host_variable::count', which is a host variable
    v[0] = count;
    // refused: uses 'host_variable::table'
    table[v[1]] = 1;
    // refused: uses 'host_variable::settings::level'
    v[2] = settings::level;
}
}

namespace host_table {
constexpr int primes[] = {2, 3, 5};
// refused: that constant exists only on the host
__global__ void k(int* v) { *v = primes[*v]; }
}

namespace constant_by_reference {
constexpr int limit = 256;
__device__ int least(const int& a, const int& b) { return a < b ? a : b; }
// refused: uses 'constant_by_reference::limit' by its address
__global__ void k(int* v) { *v = least(limit, *v); }
}

namespace throwing {
__global__ void k(int* v) {
    // refused: device code cannot throw or catch exceptions
    if (*v < 0) throw 1;
}
}

namespace catching {
__device__ void f(int* v) {
    // refused: device code cannot throw or catch exceptions
    try { *v = 1; } catch (...) {}
}
}

namespace throwing_on_both_sides {
__host__ __device__ void f(int x) {
    // refused: device code cannot throw or catch exceptions
    if (x < 0) throw 1;
}
}

namespace run_time_types {
struct base {
    __device__ virtual int kind() { return 0; }
};
struct derived : base {};
// refused: device code cannot use dynamic_cast
__global__ void k(base* object, derived** out) { *out = dynamic_cast<derived*>(object); }
}

namespace shared_name_in_template {
template <typename T>
__global__ void k() {
    // refused: 'slots' has another type in another instance of this template
    extern __shared__ T slots[];
    slots[0] = 1;
}
void run() { k<int><<<1, 1, 8>>>(), k<double><<<1, 1, 8>>>(); }
}

namespace shared_name_in_two_kernels {
extern __shared__ int slots[];
__global__ void k() {
    // refused: 'slots' has another type at
    extern __shared__ float slots[];
    slots[0] = 1;
}
}
