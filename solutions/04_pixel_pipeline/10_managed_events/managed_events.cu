// One event's data, from the raw words to the hits, in managed memory from a pool.

#include <algorithm>

#include "event_pool.hpp"
#include "workbook/cuda/check.hpp"
#include "workbook/cuda/hints.hpp"  // prefetch(start, size_bytes, processor, stream), advise(...)

using namespace pixeltrack;

[[maybe_unused]] constexpr int gpu = 0;

// process_event  queues the event's reconstruction in `stream`, and returns when that is done.

// BEGIN your code
void process_event(const packed_event& event, hint_choice chosen, cudaStream_t stream) {
    const std::size_t word_bytes = event.words.size() * sizeof(std::uint32_t);
    const std::size_t digi_bytes = event.words.size() * sizeof(digi);
    const std::size_t hit_bytes = max_hits * sizeof(hit);

    auto* words = static_cast<std::uint32_t*>(pool_allocate("words", word_bytes, stream));
    auto* digis = static_cast<digi*>(pool_allocate("digis", digi_bytes, stream));
    auto* hits = static_cast<hit*>(pool_allocate("hits", hit_bytes, stream));

    std::copy(event.words.begin(), event.words.end(), words);
    // Only the words, and only from here on: nothing writes to them until the next event.
    if (chosen.read_mostly) advise(words, word_bytes, cudaMemAdviseSetReadMostly, gpu);
    if (chosen.prefetch) {
        prefetch(words, word_bytes, gpu, stream);
        // These two move nothing. They create on the GPU the pages that it would fault for.
        prefetch(digis, digi_bytes, gpu, stream);
        prefetch(hits, hit_bytes, gpu, stream);
    }
    queue_reconstruction(words, digis, hits, stream);
    check(cudaStreamSynchronize(stream));

    // Advice is not queued, so this must follow the wait. It drops the GPU's copy, and the next
    // event's words then go into pages that are on the host already.
    if (chosen.read_mostly) advise(words, word_bytes, cudaMemAdviseUnsetReadMostly, gpu);
    pool_free(words);
    pool_free(digis);
    pool_free(hits);
}
// END your code
