// The driver API and NVRTC.

#include <cuda.h>
#include <nvrtc.h>

#include "arrays.hpp"

static void see(const char* what, CUresult result) {
    const char* name = "unknown";
    cuGetErrorName(result, &name);
    see(what, name);
}

static void see(const char* what, nvrtcResult result) {
    see(what, nvrtcGetErrorString(result));
}

namespace {

CUcontext current() {
    CUcontext context = nullptr;
    cuCtxGetCurrent(&context);
    return context;
}

constexpr const char* source = R"(
    #include "step.h"
    __device__ int total = 5;
    __global__ void mangled() {}
    template <typename T> __global__ void scale(T* v) { v[threadIdx.x] *= 3; }
    extern "C" __global__ void __launch_bounds__(256) add(char more, int* v, double again = 0) {
        v[threadIdx.x] += more + int(again) + STEP * SCALE;
        atomicAdd(&total, 1);
    }
    extern "C" __global__ void look(float* out, cudaTextureObject_t texture) {
        *out = tex2D<float>(texture, 1.5F, 1.5F);
    })";

nvrtcProgram new_program(const char* text) {
    const char *header = "#define STEP 10", *name = "step.h";
    nvrtcProgram program = nullptr;
    nvrtcCreateProgram(&program, text, "mine.cu", 1, &header, &name);
    return program;
}

}  // namespace

PROBE(driver_contexts) {
    CUdeviceptr memory = 0;
    CUcontext first = nullptr, second = nullptr, primary = nullptr;
    SEE(cuMemAlloc(&memory, 4));
    SEE(cuInit(0));
    SEE(cuMemAlloc(&memory, 4));
    SEE(cuCtxSynchronize());
    SEE(cuCtxPopCurrent(nullptr));
    SEE(cuCtxCreate(&first, nullptr, 0, 99));
    SEE(cuDevicePrimaryCtxRetain(&primary, 0), current() == nullptr);
    SEE(cuCtxCreate(&first, nullptr, 0, 0), cuCtxCreate(&second, nullptr, 0, 0),
        current() == second);
    SEE(cuMemAlloc(&memory, 0));
    SEE(cuMemAlloc(&memory, size_t{1} << 50));
    SEE(cudaGetLastError());
    SEE(cuMemAlloc(&memory, 4));
    size_t size_bytes = 0;
    SEE(cuMemGetAddressRange(nullptr, &size_bytes, memory), size_bytes);
    SEE(cuCtxDestroy(second), current() == first);
    SEE(cuMemGetAddressRange(nullptr, &size_bytes, memory));
    SEE(cuMemGetAddressRange(nullptr, nullptr, memory));
    SEE(cudaFree(nullptr), current() == first);
    SEE(cuCtxSetCurrent(nullptr), current() == nullptr);
    SEE(cudaFree(nullptr), current() == primary);
    SEE(cuCtxPushCurrent(first), cudaSetDevice(0), current() == primary);
    SEE(cuCtxDestroy(primary));
    SEE(cuDevicePrimaryCtxRelease(0));
}

PROBE(driver_memory) {
    const auto words = reinterpret_cast<CUdeviceptr>(on_device<int>(64));
    int* const copy = pinned<int>(64);
    SEE(cuMemsetD32(words + 2, 0, 1));
    SEE(cuMemsetD32(words, 0x01020304, 60), cuMemsetD16(words + 6, 0xabcd, 3));
    SEE(cuMemsetD8Async(words + 33, 7, 2, nullptr), cuMemcpyDtoD(words + 128, words, 16));
    SEE(cuMemcpyDtoH(copy, words, 256), digest(copy, 64));
    SEE(cuMemcpyDtoH(copy, words, 1 << 30));
    SEE(cuMemFree(words + 4));
    SEE(cuMemFree(words));
    SEE(cuMemFree(0));
}

PROBE(driver_modules) {
    nvrtcProgram program = new_program(source);
    const char* const options[] = {"--gpu-architecture=compute_75", "-DSCALE=2", "--std=c++17"};
    const char* lowered = "";
    size_t size_bytes = 0;
    SEE(nvrtcAddNameExpression(program, "scale<int>"));
    SEE(nvrtcGetLoweredName(program, "scale<int>", &lowered));
    SEE(nvrtcCompileProgram(program, 3, options));
    SEE(nvrtcGetLoweredName(program, "scale<char>", &lowered));
    SEE(nvrtcGetLoweredName(program, "scale<int>", &lowered), lowered);
    SEE(nvrtcAddNameExpression(program, "mangled"));
    SEE(nvrtcGetProgramLogSize(program, &size_bytes), size_bytes);
    SEE(nvrtcGetCUBINSize(program, &size_bytes), size_bytes);
    nvrtcGetPTXSize(program, &size_bytes);
    std::string image(size_bytes, ' ');
    nvrtcGetPTX(program, image.data());

    CUmodule module = nullptr, again = nullptr;
    CUfunction add = nullptr, other = nullptr;
    SEE(cuInit(0), cuModuleLoadData(&module, image.c_str()));
    int* values = noisy<int>(32);
    SEE(cuModuleLoad(&module, "absent.ptx"));
    SEE(cuModuleLoadData(&module, "no module at all"));
    SEE(cuModuleLoadData(&module, image.c_str()), cuModuleLoadData(&again, image.c_str()));
    SEE(cuModuleGetFunction(&other, module, "mangled"));
    SEE(cuModuleGetFunction(&other, module, "_Z7mangledv"));
    SEE(cuModuleGetFunction(&add, module, "add"), cuModuleGetFunction(&other, module, lowered));
    int limit = 0;
    SEE(cuFuncGetAttribute(&limit, CU_FUNC_ATTRIBUTE_MAX_THREADS_PER_BLOCK, add), limit);

    const auto run = [](CUfunction kernel, unsigned size, void** arguments, void** extra) {
        return cuLaunchKernel(kernel, 1, 1, 1, size, 1, 1, 0, nullptr, arguments, extra);
    };
    struct {
        char more;
        int* values;
        double again;
    } packed = {3, values, 100};
    size_bytes = sizeof packed;
    void* each[] = {&packed.more, &packed.values, &packed.again};
    void* extra[] = {CU_LAUNCH_PARAM_BUFFER_POINTER, &packed, CU_LAUNCH_PARAM_BUFFER_SIZE,
                     &size_bytes, CU_LAUNCH_PARAM_END};
    SEE(run(add, 32, each, nullptr), run(other, 7, each + 1, nullptr), digest(values, 32));
    SEE(run(add, 9, nullptr, extra), digest(values, 32));
    SEE(run(add, 32, each, extra));
    SEE(run(add, 32, nullptr, nullptr));
    SEE(run(add, 512, each, nullptr));
    SEE(run(nullptr, 32, each, nullptr));

    CUdeviceptr total = 0;
    SEE(cuModuleGetGlobal(&total, &size_bytes, module, "absent"));
    SEE(cuModuleGetGlobal(&total, &size_bytes, module, "total"), size_bytes);
    SEE(fetch(reinterpret_cast<int*>(total)));
    SEE(cuModuleGetGlobal(&total, nullptr, again, "total"), fetch(reinterpret_cast<int*>(total)));

    const CUDA_ARRAY_DESCRIPTOR shape = {2, 2, CU_AD_FORMAT_UNSIGNED_INT8, 1};
    CUDA_RESOURCE_DESC resource = {};
    SEE(cuArrayCreate(&resource.res.array.hArray, &shape));
    CUDA_MEMCPY2D rows;
    std::memset(&rows, 0, sizeof rows);
    rows.srcMemoryType = CU_MEMORYTYPE_HOST, rows.srcHost = "\1\2\3\4\5\377", rows.srcPitch = 3;
    rows.dstMemoryType = CU_MEMORYTYPE_ARRAY, rows.dstArray = resource.res.array.hArray;
    rows.srcXInBytes = 1, rows.WidthInBytes = rows.Height = 2;
    const CUDA_TEXTURE_DESC sampling = {};
    CUtexObject texture = 0;
    SEE(cuMemcpy2D(&rows), cuTexObjectCreate(&texture, &resource, &sampling, nullptr));
    float* texel = pinned<float>(1);
    void* for_look[] = {&texel, &texture};
    cuModuleGetFunction(&other, module, "look");
    SEE(run(other, 1, for_look, nullptr), cuCtxSynchronize(), *texel);
    SEE(cuModuleUnload(module));
}

PROBE(nvrtc_failures) {
    nvrtcProgram program = new_program("\n__global__ void k() { absent(); }");
    const char* const option = "--no-such-option";
    SEE(nvrtcCompileProgram(program, 1, &option));
    SEE(nvrtcCompileProgram(program, 0, nullptr));
    size_t size_bytes = 0;
    nvrtcGetProgramLogSize(program, &size_bytes);
    std::string log(size_bytes, ' ');
    nvrtcGetProgramLog(program, log.data());
    SEE(log.find("mine.cu") != log.npos && log.find("absent") != log.npos);
    SEE(nvrtcDestroyProgram(&program), program == nullptr);
    SEE(nvrtcCompileProgram(program, 0, nullptr));
}
