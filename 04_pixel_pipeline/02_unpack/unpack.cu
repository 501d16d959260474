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
void unpack([[maybe_unused]] const unpack_arrays& arrays, [[maybe_unused]] step_context& context) {
    // TODO: queue work on context.stream() that makes a digi of every word, and a record of every
    // error. Count all the errors, even those for which errors.capacity leaves no room.
}
// END your code

}  // namespace pixeltrack::steps
