// Everyday calls that belong to no larger subject.

#include <cuda.h>

// Older programs name these parts of the runtime API.
#include <builtin_types.h>
#include <device_atomic_functions.h>
#include <math_functions.h>
#include <texture_types.h>

#include <cfenv>
#include <cmath>

#include "../cases.cuh"

CASE(the_driver_answers_as_the_runtime_does) {
    REQUIRE(cuInit(0) == CUDA_SUCCESS);
    cudaDeviceProp properties;
    OK(cudaGetDeviceProperties(&properties, 0));
    CUdevice device = -1;
    char name[256];
    int multiprocessors = 0;
    size_t size_bytes = 0;
    REQUIRE(cuDeviceGet(&device, 0) == CUDA_SUCCESS);
    cuDeviceGetName(name, sizeof name, device);
    cuDeviceGetAttribute(&multiprocessors, CU_DEVICE_ATTRIBUTE_MULTIPROCESSOR_COUNT, device);
    cuDeviceTotalMem(&size_bytes, device);
    REQUIRE(std::strcmp(name, properties.name) == 0 && size_bytes == properties.totalGlobalMem);
    REQUIRE(multiprocessors == properties.multiProcessorCount);

    const char* error = nullptr;
    cuGetErrorName(cuDeviceGet(&device, 99), &error);
    REQUIRE(std::strcmp(error, "CUDA_ERROR_INVALID_DEVICE") == 0);
    OK(cudaGetLastError());
}

CASE(older_settings) {
    unsigned flags = 0;
    cudaSharedMemConfig banks;
    OK(cudaSetDeviceFlags(cudaDeviceBlockingSync));
    OK(cudaGetDeviceFlags(&flags));
    OK(cudaDeviceSetSharedMemConfig(cudaSharedMemBankSizeEightByte));
    OK(cudaDeviceGetSharedMemConfig(&banks));
    REQUIRE((flags & cudaDeviceScheduleMask) == cudaDeviceScheduleBlockingSync);
    REQUIRE(banks == cudaSharedMemBankSizeFourByte);
}

__global__ void __launch_bounds__(256) bounded(int* value, int amount) {
    *value += amount;
}

CASE(a_kernel_by_its_address) {
    const void* const table[] = {(const void*)&bounded};
    cudaFuncAttributes attributes;
    int grid_size = 0, block_size = 0;
    OK(cudaFuncGetAttributes(&attributes, table[0]));
    OK(cudaOccupancyMaxPotentialBlockSize(&grid_size, &block_size, bounded));
    REQUIRE(attributes.maxThreadsPerBlock == 256 && block_size == 256);

    int* value = managed<int>();
    int amount = 6;
    void* arguments[] = {&value, &amount};
    OK(cudaLaunchKernel(table[0], 1, 1, arguments));
    wait_for_gpu();
    REQUIRE(*value == 6);
}

cudaResourceDesc array_resource(cudaExtent extent, unsigned flags, float* values) {
    const cudaChannelFormatDesc format = cudaCreateChannelDesc<float>();
    cudaResourceDesc resource = {};
    OK(cudaMalloc3DArray(&resource.res.array.array, &format, extent, flags));
    cudaMemcpy3DParms copy = {};
    copy.srcPtr = {values, extent.width * sizeof(float), extent.width, extent.height};
    copy.dstArray = resource.res.array.array;
    copy.extent = {extent.width, extent.height, extent.depth != 0 ? extent.depth : 1};
    copy.kind = cudaMemcpyDefault;
    OK(cudaMemcpy3D(&copy));
    return resource;
}

__global__ void double_surface(cudaSurfaceObject_t surface) {
    const int x_bytes = threadIdx.x * sizeof(float);
    const float beyond = surf2Dread<float>(surface, x_bytes, 9, cudaBoundaryModeZero);
    surf2Dwrite(2 * surf2Dread<float>(surface, x_bytes, 1) + beyond, surface, x_bytes, 1);
}

CASE(copies_with_arrays_and_a_surface) {
    float values[8] = {1, 2, 3, 4, 5, 6, 7, 8};
    const cudaResourceDesc resource = array_resource({4, 2, 0}, cudaArraySurfaceLoadStore, values);
    const cudaArray_t array = resource.res.array.array;
    const float three[] = {10, 20, 30};
    OK(cudaMemcpyToArray(array, 12, 0, three, sizeof three, cudaMemcpyHostToDevice));
    cudaSurfaceObject_t surface = 0;
    OK(cudaCreateSurfaceObject(&surface, &resource));
    double_surface<<<1, 4>>>(surface);
    OK(cudaMemcpy2DFromArray(values, 16, array, 4, 0, 12, 2, cudaMemcpyDeviceToHost));
    REQUIRE(values[0] == 2 && values[2] == 10 && values[4] == 60 && values[6] == 16);
}

__global__ void look_up(cudaTextureObject_t layers, cudaTextureObject_t cube, float* results) {
    results[0] = tex2DLayered<float>(layers, 1.5f, 0.5f, 4);
    results[1] = texCubemap<float>(cube, 1, 0.5f, -0.5f);
    results[2] = texCubemap<float>(cube, 0.5f, -0.5f, -1);
}

CASE(layers_and_cube_maps) {
    float values[24];
    for (int i = 0; i < 24; ++i) values[i] = i;
    cudaTextureObject_t textures[2];
    const cudaTextureDesc sampling = {};
    for (int i = 0; i < 2; ++i) {
        const cudaResourceDesc resource =
            array_resource({2, 2, 6}, i == 0 ? cudaArrayLayered : cudaArrayCubemap, values);
        OK(cudaCreateTextureObject(textures + i, &resource, &sampling, nullptr));
    }
    float* results = managed<float>(3);
    look_up<<<1, 1>>>(textures[0], textures[1], results);
    wait_for_gpu();
    REQUIRE(results[0] == 17 && results[1] == 1 && results[2] == 22);
}

__global__ void bracket(float three, double two, double* results) {
    results[0] = __fdiv_rd(1, three);
    results[1] = __frcp_ru(three);
    results[2] = __fsub_rz(1e-30f, three);
    results[3] = __dsqrt_ru(two) - __dsqrt_rd(two);
    results[4] = __fma_ru(two, two, 1e-300);
    results[5] = 1 / three;
}

CASE(directed_rounding) {
    double* results = managed<double>(6);
    bracket<<<1, 1>>>(3, 2, results);
    wait_for_gpu();
    REQUIRE(results[0] == 0x1.555554p-2 && results[1] == 0x1.555556p-2);
    REQUIRE(results[2] == -0x1.7ffffep1 && results[3] == 0x1p-52 && results[4] == 4 + 0x1p-50);
    REQUIRE(results[5] == results[1]);
}

#define EACH_WAY(name) name##_rd(a, b), name##_ru(a, b), name##_rz(a, b)

__device__ void round_each_way(float a, float b, float* results) {
    const float all[] = {EACH_WAY(__fadd), EACH_WAY(__fmul), EACH_WAY(__fdiv)};
    memcpy(results, all, sizeof all);
}

__device__ void round_each_way(double a, double b, double* results) {
    const double all[] = {EACH_WAY(__dadd), EACH_WAY(__dmul), EACH_WAY(__ddiv)};
    memcpy(results, all, sizeof all);
}

template <typename T>
__global__ void round_neighbours(const T* operands, T* results, int count) {
    for (int i = 0; i < count; ++i) round_each_way(operands[i], operands[i + 1], results + 9 * i);
}

// Operands are of any bits, or near 1, or whole, so that some results are exact.
template <typename T, typename Bits>
void compare_with_rounding_modes() {
    constexpr int count = 20000;
    T* operands = managed<T>(count + 1);
    unsigned long long random = 1;
    for (int i = 0; i <= count; ++i) {
        random = random * 6364136223846793005 + 1442695040888963407;
        const Bits bits = random ^ random >> 32;
        std::memcpy(&operands[i], &bits, sizeof bits);
        if (i % 16 > 7) operands[i] = i % 16 > 11 ? int(bits) % 9 : int(bits) / T(1e9);
    }
    T* results = managed<T>(9 * count);
    round_neighbours<<<1, 1>>>(operands, results, count);
    wait_for_gpu();
    const int modes[] = {FE_DOWNWARD, FE_UPWARD, FE_TOWARDZERO};
    for (int i = 0; i < 9 * count; ++i) {
        const volatile T a = operands[i / 9], b = operands[i / 9 + 1];
        std::fesetround(modes[i % 3]);
        const volatile T wanted = i % 9 < 3 ? a + b : i % 9 < 6 ? a * b : a / b;
        std::fesetround(FE_TONEAREST);
        REQUIRE(std::isnan(wanted)
                    ? std::isnan(results[i])
                    : results[i] == wanted && std::signbit(results[i]) == std::signbit(wanted));
    }
}

CASE(directed_rounding_of_any_operands) {
    compare_with_rounding_modes<float, unsigned>();
    compare_with_rounding_modes<double, unsigned long long>();
}

__global__ void divide_by_three(float* value) {
    *value /= 3;
}

CASE(a_kernel_ignores_how_the_host_rounds) {
    float* value = managed<float>(1);
    *value = 1;
    std::fesetround(FE_DOWNWARD);
    divide_by_three<<<1, 1>>>(value);
    wait_for_gpu();
    REQUIRE(std::fegetround() == FE_DOWNWARD);
    std::fesetround(FE_TONEAREST);
    REQUIRE(*value == 0x1.555556p-2F);
}
