// The bytes of one page that one piece of work has used.
#pragma once

#include <algorithm>
#include <array>
#include <bit>
#include <cstdint>
#include <memory>
#include <optional>

#include "simulator/machine/mode.hpp"
#include "simulator/machine/timeline.hpp"
#include "simulator/paging/pages.hpp"

namespace sim {

using paging::page_bytes;

// One bit for each byte of a page.
struct byte_set {
    static constexpr std::size_t word_count = page_bytes / 64;
    std::array<std::uint64_t, word_count> words = {};

    // Calls visit(word, mask) over the bytes, which must lie within one page.
    template <typename Visit>
    static void for_each_word(std::uintptr_t address, std::uint64_t size_bytes, Visit visit) {
        for (std::uint64_t at = address % page_bytes, end = at + size_bytes; at < end;) {
            const std::uint64_t count = std::min(end - at, 64 - at % 64);
            visit(at / 64, ~0ULL >> (64 - count) << at % 64);
            at += count;
        }
    }

    bool is_full() const {
        std::uint64_t common = ~0ULL;
        for (const std::uint64_t word : words) common &= word;
        return common == ~0ULL;
    }

    bool contains(std::uintptr_t address) const {
        return (words[address % page_bytes / 64] >> address % 64 & 1) != 0;
    }
};

struct page;

struct footprint {
    // The first code to read here, and to write. Null if none did.
    const void* read_by = nullptr;
    const void* written_by = nullptr;

    byte_set read = {};
    byte_set written = {};
    byte_set updated = {};  // by atomics, which may meet each other in any order

    page* where = nullptr;
    int processor = 0;
    std::shared_ptr<const work> owner = {};

    // For visit_log: the latest visit here, and the thread that made it.
    struct stay {
        std::size_t visit = 0;
        std::uint64_t wave = 0;
        unsigned thread = 0;
        std::uint64_t step = 0;  // of its latest access
    };
    stay latest_stay = {};
    bool is_remote = false;  // a kernel used the page where it was, across the bus

    // Each launch drops as many of these as it makes, so a few are kept. Needs the machine's lock.
    static void* operator new(std::size_t size_bytes);
    static void operator delete(void* memory);

    // An atomic read marks no byte: it is allowed to meet any write.
    void mark(const access& made);

    std::uint64_t read_bytes() const;
    std::uint64_t written_bytes() const;

    // Forgets what `later`, which is known to come after this, now stands guard over. Whatever
    // is not ordered after this is not ordered after `later` either. Returns true if nothing is
    // left.
    bool hand_over_to(const footprint& later);
};

struct clash {
    std::uint64_t offset_in_page;
    bool earlier_writes;
    bool later_writes;
};

// The first byte whose use depends on which of the two runs first.
std::optional<clash> find_clash(const footprint& earlier, const footprint& later);
std::optional<clash> find_clash(const footprint& earlier, const access& later);

}  // namespace sim
