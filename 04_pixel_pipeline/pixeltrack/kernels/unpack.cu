// Raw words to calibrated digis: a block for each board's segment, a thread for each word.

#include "pixeltrack/kernels/launch.cuh"
#include "pixeltrack/kernels/steps.hpp"
#include "pixeltrack/physics/unpacking.hpp"

namespace pixeltrack::steps {
namespace {

__global__ void unpack_words(unpack_arrays a) {
    const fed_segment segment = a.segments[blockIdx.x];
    for (auto i = segment.words.first + threadIdx.x; i < segment.words.end; i += blockDim.x) {
        const std::uint32_t word = a.words[i];
        const decoded_word decoded = decode(word, segment.fed, a.cabling);
        a.digis[i] = decoded.pixel.module != no_module ? calibrate(decoded.pixel, a.gains) : digi{};
        if (decoded.error == error_type::none) continue;

        const std::uint32_t place = atomicAdd(a.errors.count, 1U);
        if (place < a.errors.capacity) {
            a.errors.items[place] = error_record(decoded, word, segment.fed, i);
        }
    }
}

}  // namespace

void unpack(const unpack_arrays& arrays, step_context& context) {
    if (arrays.segment_count == 0) return;
    unpack_words<<<arrays.segment_count, 256, 0, context.stream()>>>(arrays);
    memory::check(cudaGetLastError(), "launching the unpacker");
}

}  // namespace pixeltrack::steps
