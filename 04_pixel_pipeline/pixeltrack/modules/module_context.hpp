// The step_context of one module in one lane. Its scratch arrays are lane_buffers, by name.
#pragma once

#include <map>
#include <string>

#include "pixeltrack/kernels/step_context.hpp"
#include "pixeltrack/modules/lane_buffer.hpp"

namespace pixeltrack {

class module_context final : public step_context {
public:
    explicit module_context(buffer_home home) : home_(home) {}

    cudaStream_t stream() const override { return home_.stream; }

private:
    std::byte* scratch_bytes(std::string_view name, std::size_t size_bytes) override {
        const std::string key(name);
        return buffers_.try_emplace(key, home_, key).first->second.for_kernels(size_bytes);
    }

    buffer_home home_;
    std::map<std::string, lane_buffer<std::byte>> buffers_;
};

}  // namespace pixeltrack
