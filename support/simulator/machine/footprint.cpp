#include "simulator/machine/footprint.hpp"

namespace sim {
namespace {

// The later use, in one word of the page.
struct use {
    std::uint64_t read;
    std::uint64_t written;
    std::uint64_t updated;
};

std::optional<clash> clash_in_word(const footprint& earlier, std::size_t word, use later) {
    const std::uint64_t earlier_changed = earlier.written.words[word] | earlier.updated.words[word];
    const std::uint64_t later_changed = later.written | later.updated;
    const std::uint64_t bytes = (earlier_changed & (later.read | later.written)) |
                                (earlier.written.words[word] & later.updated) |
                                (earlier.read.words[word] & later_changed);
    if (bytes == 0) return std::nullopt;
    const int bit = std::countr_zero(bytes);
    return clash{word * 64 + bit, (earlier_changed >> bit & 1) != 0,
                 (later_changed >> bit & 1) != 0};
}

// Most words are full or empty, and counting bits is slow without a special instruction.
std::uint64_t bit_count(std::uint64_t word) {
    return word == 0 ? 0 : word == ~0ULL ? 64 : std::popcount(word);
}

constinit std::array<void*, 1 << 14> spare_footprints = {};
constinit std::size_t spare_count = 0;

}  // namespace

void* footprint::operator new(std::size_t size_bytes) {
    return spare_count != 0 ? spare_footprints[--spare_count] : ::operator new(size_bytes);
}

void footprint::operator delete(void* memory) {
    if (spare_count == spare_footprints.size()) return ::operator delete(memory);
    spare_footprints[spare_count++] = memory;
}

void footprint::mark(const access& made) {
    const void*& first_user = is_write(made.kind) ? written_by : read_by;
    if (first_user == nullptr) first_user = made.code;
    if (made.kind == access_kind::atomic_read) return;

    byte_set& bytes = is_atomic(made.kind) ? updated : is_write(made.kind) ? written : read;
    byte_set::for_each_word(
        made.address, made.size_bytes,
        [&](std::size_t word, std::uint64_t mask) { bytes.words[word] |= mask; });
}

std::uint64_t footprint::read_bytes() const {
    if (read_by == nullptr) return 0;
    std::uint64_t count = 0;
    for (const std::uint64_t word : read.words) count += bit_count(word);
    return count;
}

std::uint64_t footprint::written_bytes() const {
    if (written_by == nullptr) return 0;
    std::uint64_t count = 0;
    for (std::size_t word = 0; word < byte_set::word_count; ++word) {
        count += bit_count(written.words[word] | updated.words[word]);
    }
    return count;
}

bool footprint::hand_over_to(const footprint& later) {
    // Most pages are only read, and in the same way again.
    if (written_by == nullptr && read.words == later.read.words) return true;
    std::uint64_t left = 0;
#pragma GCC ivdep
    for (std::size_t word = 0; word < byte_set::word_count; ++word) {
        const std::uint64_t overwritten = later.written.words[word];
        left |= read.words[word] &= ~(overwritten | later.read.words[word]);
        left |= updated.words[word] &= ~(overwritten | later.updated.words[word]);
        left |= written.words[word] &= ~overwritten;
    }
    return left == 0;
}

std::optional<clash> find_clash(const footprint& earlier, const footprint& later) {
    for (std::size_t word = 0; word < byte_set::word_count; ++word) {
        const use made = {later.read.words[word], later.written.words[word],
                          later.updated.words[word]};
        if (const auto found = clash_in_word(earlier, word, made)) return found;
    }
    return std::nullopt;
}

std::optional<clash> find_clash(const footprint& earlier, const access& later) {
    std::optional<clash> found;
    byte_set::for_each_word(later.address, later.size_bytes, [&](std::size_t word, auto mask) {
        const use made = is_write(later.kind) ? use{0, mask, 0} : use{mask, 0, 0};
        if (!found) found = clash_in_word(earlier, word, made);
    });
    return found;
}

}  // namespace sim
