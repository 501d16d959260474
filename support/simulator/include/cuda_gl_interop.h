// The simulator has no graphics. These are declared so that a program which can also run with no
// window builds. A call of one ends the program, and names it.
#pragma once

#include <GL/gl.h>

#include "cuda_runtime.h"

using cudaGraphicsResource_t = struct cudaGraphicsResource*;

enum { cudaGraphicsMapFlagsNone, cudaGraphicsMapFlagsReadOnly, cudaGraphicsMapFlagsWriteDiscard };
enum {
    cudaGraphicsRegisterFlagsNone,
    cudaGraphicsRegisterFlagsReadOnly,
    cudaGraphicsRegisterFlagsWriteDiscard,
};

#define CUDASIM_GRAPHICS(name, ...)                                              \
    inline cudaError_t name(__VA_ARGS__) {                                       \
        cudasim::lacks("graphics, and so no " #name,                             \
                       "copy the picture to the host, and write it to a file."); \
    }
CUDASIM_GRAPHICS(cudaGraphicsGLRegisterBuffer, cudaGraphicsResource_t*, GLuint, unsigned)
CUDASIM_GRAPHICS(cudaGraphicsGLRegisterImage, cudaGraphicsResource_t*, GLuint, GLenum, unsigned)
CUDASIM_GRAPHICS(cudaGraphicsUnregisterResource, cudaGraphicsResource_t)
CUDASIM_GRAPHICS(cudaGraphicsMapResources, int, cudaGraphicsResource_t*, cudaStream_t = nullptr)
CUDASIM_GRAPHICS(cudaGraphicsUnmapResources, int, cudaGraphicsResource_t*, cudaStream_t = nullptr)
CUDASIM_GRAPHICS(cudaGraphicsResourceGetMappedPointer, void**, size_t*, cudaGraphicsResource_t)
CUDASIM_GRAPHICS(cudaGraphicsSubResourceGetMappedArray, cudaArray_t*, cudaGraphicsResource_t,
                 unsigned, unsigned)
#undef CUDASIM_GRAPHICS
