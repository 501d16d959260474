// Turn the readout boards' raw words into calibrated digis.

#include "pixeltrack/kernels/launch.cuh"  // block_size
#include "pixeltrack/kernels/steps.hpp"
#include "pixeltrack/physics/unpacking.hpp"
#include "workbook/cuda/check.hpp"

namespace pixeltrack::steps {

// You are given, in unpack_arrays:
//   words                     every board's words, end to end
//   segments, segment_count   for each board, its number `fed`, and `words.first` and `words.end`
//   cabling, gains            the conditions
// You fill in:
//   digis                     one for each word; digi{} if the word holds no pixel
//   errors                    `items`, in any order, and `*count`, which begins at zero
//
// The physics is written, and kernels can call it:
//   decoded = decode(word, fed, cabling)   a pixel, unless decoded.pixel.module is no_module;
//                                          an error, unless decoded.error is error_type::none
//   calibrate(decoded.pixel, gains)        the digi of a pixel, with its charge
//   error_record(decoded, word, fed, i)    the record of an error in words[i]

// BEGIN your code
// A block for each board, since decoding a word needs its board's number.
static __global__ void unpack_words(unpack_arrays a) {
    const fed_segment segment = a.segments[blockIdx.x];
    for (auto i = segment.words.first + threadIdx.x; i < segment.words.end; i += blockDim.x) {
        const std::uint32_t word = a.words[i];
        const decoded_word decoded = decode(word, segment.fed, a.cabling);
        const bool is_pixel = decoded.pixel.module != no_module;
        a.digis[i] = is_pixel ? calibrate(decoded.pixel, a.gains) : digi{};
        if (decoded.error == error_type::none) continue;

        // Every error is counted, stored or not, so that the host learns how much room to make.
        const std::uint32_t place = atomicAdd(a.errors.count, 1U);
        if (place < a.errors.capacity) {
            a.errors.items[place] = error_record(decoded, word, segment.fed, i);
        }
    }
}

void unpack(const unpack_arrays& arrays, step_context& context) {
    if (arrays.segment_count == 0) return;  // a launch needs at least one block
    unpack_words<<<arrays.segment_count, block_size, 0, context.stream()>>>(arrays);
    check(cudaGetLastError());
}
// END your code

}  // namespace pixeltrack::steps
