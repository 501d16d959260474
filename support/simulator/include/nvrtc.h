// NVRTC, which here runs simcc. Its "PTX" and "cubin" are both a module for the simulator.
#pragma once

#include <stdlib.h>

#include "cudasim/languages.h"

typedef enum {
    NVRTC_SUCCESS = 0,
    NVRTC_ERROR_INVALID_INPUT = 3,
    NVRTC_ERROR_INVALID_PROGRAM = 4,
    NVRTC_ERROR_INVALID_OPTION = 5,
    NVRTC_ERROR_COMPILATION = 6,
    NVRTC_ERROR_NO_NAME_EXPRESSIONS_AFTER_COMPILATION = 8,
    NVRTC_ERROR_NO_LOWERED_NAMES_BEFORE_COMPILATION = 9,
    NVRTC_ERROR_NAME_EXPRESSION_NOT_VALID = 10,
    NVRTC_ERROR_INTERNAL_ERROR = 11,
} nvrtcResult;

typedef struct _nvrtcProgram* nvrtcProgram;

CUDASIM_BEGIN_C

const char* nvrtcGetErrorString(nvrtcResult result);
nvrtcResult nvrtcVersion(int* major, int* minor);
nvrtcResult nvrtcCreateProgram(nvrtcProgram* program, const char* source, const char* name,
                               int header_count, const char* const* headers,
                               const char* const* header_names);
nvrtcResult nvrtcDestroyProgram(nvrtcProgram* program);
nvrtcResult nvrtcAddNameExpression(nvrtcProgram program, const char* expression);
nvrtcResult nvrtcGetLoweredName(nvrtcProgram program, const char* expression, const char** name);
nvrtcResult nvrtcGetProgramLogSize(nvrtcProgram program, size_t* size_bytes);
nvrtcResult nvrtcGetProgramLog(nvrtcProgram program, char* log);
nvrtcResult nvrtcGetPTXSize(nvrtcProgram program, size_t* size_bytes);
nvrtcResult nvrtcGetPTX(nvrtcProgram program, char* image);
nvrtcResult nvrtcGetCUBINSize(nvrtcProgram program, size_t* size_bytes);
nvrtcResult nvrtcGetCUBIN(nvrtcProgram program, char* image);

// It finds simcc from the path of this header.
nvrtcResult cudasim_compile(nvrtcProgram program, int option_count, const char* const* options,
                            const char* header);

static inline nvrtcResult nvrtcCompileProgram(nvrtcProgram program, int option_count,
                                              const char* const* options) {
    return cudasim_compile(program, option_count, options, __FILE__);
}

CUDASIM_END_C
