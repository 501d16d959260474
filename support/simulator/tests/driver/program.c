// program MODULE KERNEL [MISTAKE]: in C, with both APIs. A MODULE of "nvrtc" is compiled now.

#include <cuda.h>
#include <cuda_runtime.h>
#include <nvrtc.h>
#include <string.h>

static char image[1 << 20];
static const char source[] = "#include <cooperative_groups.h>\n#include \"jit.cuh\"";
static const char* options[] = {"-default-device", "--device-int128", "-pch", "--Ofast-compile=0"};

int main(int argc, char** argv) {
    const char* mistake = argc > 3 ? argv[3] : "";
    CUcontext context;
    CUmodule module;
    CUfunction kernel;
    CUdeviceptr values;
    int count = 1 << 19;
    if (strcmp(mistake, "early") == 0) cuCtxSynchronize();
    cuInit(0);
    cuCtxCreate(&context, 0, 0);
    if (strcmp(argv[1], "nvrtc") == 0) {
        nvrtcProgram program;
        nvrtcCreateProgram(&program, source, "jit.cu", 0, NULL, NULL);
        nvrtcCompileProgram(program, 4, options);
        nvrtcGetPTX(program, image);
        if (cuModuleLoadData(&module, image) != CUDA_SUCCESS) return 1;
    } else if (cuModuleLoad(&module, argv[1]) != CUDA_SUCCESS) {
        return 1;
    }
    if (cuModuleGetFunction(&kernel, module, argv[2]) != CUDA_SUCCESS) return 1;
    cuMemAllocManaged(&values, count * sizeof(int), CU_MEM_ATTACH_GLOBAL);
    for (int i = 0; i < count; ++i) ((int*)values)[i] = i;

    count += strcmp(mistake, "overrun") == 0;
    void* arguments[] = {&values, &count};
    if (strcmp(mistake, "value") == 0) arguments[1] = (void*)(size_t)256;
    size_t size_bytes = sizeof values;
    void* extra[] = {CU_LAUNCH_PARAM_BUFFER_POINTER, &values, CU_LAUNCH_PARAM_BUFFER_SIZE,
                     &size_bytes, CU_LAUNCH_PARAM_END};
    if (strcmp(mistake, "short") == 0) cuLaunchKernel(kernel, 1, 1, 1, 1, 1, 1, 0, 0, 0, extra);
    const int block_size = strcmp(mistake, "big") == 0 ? 2048 : 256;
    cuLaunchKernel(kernel, count / 256 + 1, 1, 1, block_size, 1, 1, 0, NULL, arguments, NULL);
    if (strcmp(mistake, "copy") == 0) cudaMemset((void*)values, 0, count * sizeof(int) + 1);
    if (strcmp(mistake, "hurry") != 0) cudaDeviceSynchronize();
    if (strcmp(mistake, "destroy") == 0) cuCtxDestroy(context);
    return ((int*)values)[39];
}
