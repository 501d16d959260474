// What the two flags allow, under C++20 as in the course.

#include <algorithm>
#include <array>
#include <limits>
#include <span>
#include <vector>

namespace constexpr_functions {
constexpr int twice(int x) { return 2 * x; }
__device__ constexpr int thrice(int x) { return 3 * x; }
__global__ void k(std::span<int> v, std::vector<int>* held) {
    std::array<int, 2> a = {v[0], std::min(v[1], v[2])};
    std::sort(v.begin(), v.end());
    std::swap(v[0], a.at(v[1]));
    v[1] = twice(a[0]) + std::numeric_limits<int>::max() + (*held)[0];
}
int on_host(int x) { return thrice(x); }
}

namespace extended_lambdas {
template <typename F>
__global__ void k(int* v, F f) {
    F copy = f;
    *v = copy(*v);
}
__device__ int twice(int x) { return 2 * x; }
void run(int* v, int by) { k<<<1, 1>>>(v, [=] __device__(int x) { return twice(x) + by; }); }
}

namespace container {
__global__ void k(int* v) {
    // nvcc builds this, into a kernel that traps.
    // refused: uses a container that allocates in host code
    std::vector<int> grown(*v);
    *v = grown[0];
}
}
