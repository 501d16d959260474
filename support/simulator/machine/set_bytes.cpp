#include "simulator/machine/set_bytes.hpp"

#include <sys/single_threaded.h>

#include <cstdlib>
#include <cstring>
#include <new>

namespace sim {
namespace {

std::uint64_t set_in(const page& place, const std::uint64_t* words, std::size_t word) {
    const footprint* const used = place.current;
    return words[word] |
           (used != nullptr ? used->written.words[word] | used->updated.words[word] : 0);
}

// A page that is all set costs no access anything more.
void check_if_whole(page& place, const std::uint64_t* words) {
    std::uint64_t missing = 0;
    byte_set::for_each_word(
        place.begin, place.end - place.begin,
        [&](std::size_t word, std::uint64_t mask) { missing |= mask & ~words[word]; });
    if (missing == 0) place.set_words = nullptr;
}

bool has_unseen_write(const page& place, std::byte fill) {
    const std::uint64_t* const words = place.set_words;
    if (words == nullptr) return false;
    const auto* const bytes = reinterpret_cast<const std::byte*>(place.begin);
    if (bytes[0] == fill && std::memcmp(bytes, bytes + 1, place.end - place.begin - 1) == 0)
        return false;
    for (std::uintptr_t at = place.begin; at < place.end; ++at) {
        if (*reinterpret_cast<const std::byte*>(at) != fill &&
            (set_in(place, words, at % page_bytes / 64) >> at % 64 & 1) == 0) {
            return true;
        }
    }
    return false;
}

}  // namespace

void begin_unset(allocation& made, std::byte fill) {
    // calloc leaves the bits of untouched pages without physical memory.
    made.set_bits.reset(
        static_cast<std::uint64_t*>(std::calloc(made.pages.size(), sizeof(byte_set))));
    if (!made.set_bits) return;
    made.fill = fill;
    std::uint64_t* next = made.set_bits.get();
    for (page& each : made.pages) {
        if (each.begin != each.end)
            each.set_words = std::exchange(next, next + byte_set::word_count);
    }
}

void count_as_set(allocation& memory) {
    for (page& each : memory.pages) each.set_words = nullptr;
}

void mark_set(page& place, const access& write) {
    std::uint64_t* const words = place.set_words;
    if (words == nullptr) return;
    byte_set::for_each_word(
        write.address, write.size_bytes, [&](std::size_t word, std::uint64_t mask) {
            if (__libc_single_threaded) {
                words[word] |= mask;
            } else if ((words[word] & mask) != mask) {
                std::atomic_ref(words[word]).fetch_or(mask, std::memory_order_relaxed);
            }
        });
    if (write.address + write.size_bytes >= place.end) check_if_whole(place, words);
}

void mark_set(const footprint& used) {
    page& place = *used.where;
    std::uint64_t* const words = place.set_words;
    if (words == nullptr) return;
    for (std::size_t word = 0; word < byte_set::word_count; ++word) {
        const std::uint64_t all = set_in(place, words, word);
        if (all != words[word])
            std::atomic_ref(words[word]).fetch_or(all, std::memory_order_relaxed);
    }
    check_if_whole(place, words);
}

bool has_set_byte(const access& range) {
    const std::uintptr_t end = range.address + range.size_bytes;
    for (std::uintptr_t at = range.address; at < end; at = round_up(at + 1, page_bytes)) {
        const page* const place = address_space::find(at);
        const std::uint64_t* const words = place != nullptr ? place->set_words.load() : nullptr;
        if (words == nullptr) return true;
        std::uint64_t found = 0;
        byte_set::for_each_word(
            at, std::min(end, place->end) - at, [&](std::size_t word, std::uint64_t mask) {
                // A host thread has no lock, and the running launch's footprints are not its to
                // read.
                found |=
                    mask & (current_mode == mode::host ? words[word] : set_in(*place, words, word));
            });
        if (found != 0) return true;
    }
    return range.size_bytes == 0;
}

bool is_first_unset_read(allocation& memory) {
    const bool is_explained = std::ranges::any_of(
        memory.pages, [&](const page& each) { return has_unseen_write(each, memory.fill); });
    count_as_set(memory);
    return !is_explained;
}

}  // namespace sim
