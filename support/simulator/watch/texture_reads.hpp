// What a kernel reads from a texture. api/textures.cpp creates them.
#pragma once

#include <cuda_runtime.h>

#include <array>
#include <cstdint>
#include <map>

namespace sim {

struct texture {
    std::uintptr_t address;
    std::array<std::uint64_t, 3> pitch_bytes;  // to the next texel, row and slice
    std::array<std::int64_t, 3> size;
    cudaChannelFormatDesc format;
    int channel_count;
    bool is_cube_map;
    cudaTextureDesc sampling;

    bool gives_floats() const {
        return format.f == cudaChannelFormatKindFloat ||
               sampling.readMode == cudaReadModeNormalizedFloat;
    }
};

// By handle. There is one, which the_only gives.
using texture_table = std::map<std::uintptr_t, texture>;

[[noreturn]] void diagnose_texture(const char* fact, const char* advice);

}  // namespace sim
