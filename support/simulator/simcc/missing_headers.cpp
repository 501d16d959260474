#include "simulator/simcc/missing_headers.hpp"

#include <regex.h>

#include <array>
#include <string_view>

namespace simcc {
namespace {

struct family {
    const char* names;  // a regular expression for how they start
    const char* what;
    const char* remedy;
};

constexpr const char* use_a_gpu = "build this program with nvcc, and run it on a GPU.";
constexpr const char* cccl_names = "thrust/|cuda/|nv/";

// The first that fits is taken.
constexpr std::array families = {
    family{"cub/", "this part of CUB",
           "include <cub/cub.cuh>, which has the common primitives, or use Thrust."},
    family{"cufft", "cuFFT", use_a_gpu},
    family{"cusolver", "cuSOLVER", use_a_gpu},
    family{"cudnn", "cuDNN", use_a_gpu},
    family{"cutensor|cutlass/|cute/", "the tensor libraries", use_a_gpu},
    family{"cublas|nvblas", "this part of cuBLAS", "use <cublas_v2.h>, which has the basics."},
    family{"curand", "this part of cuRAND", "use <curand.h> or <curand_kernel.h>."},
    family{"cusparse", "this part of cuSPARSE", "use <cusparse.h>, which has the basics."},
    family{"npp|nvjpeg|nvcuvid", "the image and video libraries", use_a_gpu},
    family{"nccl|nvshmem", "the communication libraries",
           "copy between devices with cudaMemcpyPeer, or share managed memory."},
    family{"nvJitLink|nvvm|nvPTXCompiler|nvFatbin", "PTX or the linking of modules",
           "compile the source with <nvrtc.h>, or put the kernel in a .cu file."},
    family{"cupti|nvperf|nvml|cudaProfiler", "NVIDIA's tools for measuring",
           "run it with make sim, which writes a report."},
    family{R"(mma\.h|crt/mma)", "tensor cores", "multiply tiles in shared memory."},
    family{"cuda_fp[468]", "floats of 8 bits or fewer", "use <cuda_fp16.h> or <cuda_bf16.h>."},
    family{"cuda_pipeline|cuda_awbarrier|cooperative_groups/memcpy_async",
           "these asynchronous copies and barriers",
           "copy with a loop and __syncthreads, or use <cuda/pipeline>."},
    family{"cuda_(egl|vdpau|d3d[0-9]*)_interop|cuda(GL|EGL|VDPAU|D3D)", "graphics",
           "write the picture to a file."},
    family{"nvtx3/|nvToolsExt", "this part of NVTX", "use the C ranges of <nvtx3/nvToolsExt.h>."},
    family{"cuda_(occupancy|stdint|device_runtime_api|surface_types|texture_types)|"
           "cuda(Typedefs|libxt|rt_platform)|cu[Ff]ile|cooperative_groups/|crt/|sm_[0-9]+_|"
           "(device|surface)_types|channel_descriptor|host_(config|defines)|"
           "(common|driver|device_double|(surface|texture)_[a-z]+)_functions",
           "this header of the toolkit",
           "remove the line. <cuda_runtime.h> declares all that the simulator has."}};

// POSIX's, since <regex> would double the time that simcc takes to build.
bool starts_like(const std::string& name, const std::string& pattern) {
    regex_t compiled;
    if (regcomp(&compiled, ("^(" + pattern + ")").c_str(), REG_EXTENDED | REG_NOSUB) != 0)
        return false;
    const bool fits = regexec(&compiled, name.c_str(), 0, nullptr, 0) == 0;
    regfree(&compiled);
    return fits;
}

std::string explanation(const std::string& name, bool has_cccl) {
    if (starts_like(name, cccl_names)) {
        return has_cccl ? "CCCL 3.2, which has Thrust and libcu++, has no such header\n"
                          "  Try: check the spelling. Some headers of older versions are gone."
                        : "Thrust, libcu++ and -stdpar need the library CCCL, which is not "
                          "installed\n  Try: make deps simcc, with micromamba, mamba or conda on "
                          "PATH and a network.";
    }
    if (starts_like(name, "helper_(cuda|functions|math|timer|string|image)")) {
        return "this header belongs to NVIDIA's samples, and not to CUDA\n"
               "  Try: name their folder Common with -I.";
    }
    for (const family& each : families) {
        if (starts_like(name, each.names)) {
            return std::string("the simulator does not support ") + each.what +
                   "\n  Try: " + each.remedy;
        }
    }
    return "";
}

}  // namespace

std::string explain_missing_header(std::string messages, bool has_cccl) {
    constexpr std::string_view before = "fatal error: ";
    constexpr std::string_view after = ": No such file or directory";
    const std::size_t end = messages.rfind(after);
    const std::size_t start = messages.rfind(before, end);
    if (end == messages.npos || start == messages.npos) return messages;

    const std::size_t first = start + before.size();
    const std::string name = messages.substr(first, end - first);
    // Only in C can one of the simulator's headers miss one of the standard library's.
    const std::size_t line = messages.rfind('\n', start) + 1;
    if (name.find_first_of("./") == name.npos && messages.find("/include/simcc/", line) < start) {
        return messages.substr(0, line) +
               "error: the simulator's CUDA headers beyond cuda_runtime.h, cuda.h and nvrtc.h are "
               "C++, and this file is C\n"
               "  Try: name the file .cpp or .cu, or put -x c++ before it.\n";
    }
    const std::string reason = explanation(name, has_cccl);
    return reason.empty() ? messages : messages.substr(0, end) + ": " + reason + "\n";
}

}  // namespace simcc
