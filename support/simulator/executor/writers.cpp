#include "simulator/executor/writers.hpp"

#include <bit>
#include <map>
#include <set>

#include "simulator/executor/races.hpp"

namespace sim {
namespace {

// The first byte that was changed, going round the page from about `start`.
std::optional<std::uint64_t> changed_byte(const footprint& used, std::uint64_t start) {
    const int turn = static_cast<int>(start % 64);
    for (std::size_t i = 0; i < byte_set::word_count; ++i) {
        const std::size_t word = (start / 64 + i) % byte_set::word_count;
        const std::uint64_t bytes = used.written.words[word] | used.updated.words[word];
        if (bytes != 0) return word * 64 + (std::countr_zero(std::rotr(bytes, turn)) + turn) % 64;
    }
    return std::nullopt;
}

void add_writers(const footprint& used, thread_set& writers) {
    for (std::size_t word = 0; word < byte_set::word_count; ++word) {
        std::uint64_t bytes = used.written.words[word] | used.updated.words[word];
        while (bytes != 0) {
            const int first = std::countr_zero(bytes);
            writers.set(thread_of(used.writers->at(word * 64 + first)));
            bytes &= ~(((1ULL << used.writers->element_bytes()) - 1) << first);
        }
    }
}

}  // namespace

std::uint32_t sample_writers(const operation& work) {
    // The same place in every page would belong to the same thread of a grid-stride loop.
    constexpr std::uint64_t step_bytes = 397 * sizeof(float);
    std::set<stamp> writers;
    std::uint64_t start = 0;
    for (const std::unique_ptr<footprint>& used : work.footprints()) {
        if (used->written_by == nullptr) continue;
        // Stamps run out only in a very large launch, which gets the benefit of the doubt.
        if (used->writers == nullptr) return trace::max_counted_writers;
        if (const auto offset = changed_byte(*used, start += step_bytes)) {
            writers.insert(used->writers->at(*offset) >> 1);
        }
        if (writers.size() == trace::max_counted_writers) break;
    }
    return writers.size();
}

void record_block_writers(const operation& work) {
    std::map<std::uint32_t, thread_set> by_allocation;
    for (const std::unique_ptr<footprint>& used : work.footprints()) {
        if (used->written_by == nullptr || used->where->owner->is_freed) continue;
        thread_set& writers = by_allocation[used->where->owner->id];
        if (used->writers == nullptr) writers.set();  // the benefit of the doubt, again
        if (writers.count() < trace::max_counted_writers) add_writers(*used, writers);
    }
    for (const auto& [id, writers] : by_allocation) {
        the_machine().recorder.add(trace::usage{
            .during = work.identity()->id, .allocation = id, .block_writers = count_of(writers)});
    }
}

}  // namespace sim
