// The pages that the running kernel has used lately, like a processor's TLB. The speed of
// everything depends on how little a hit costs.
//
// The caches are empty outside a launch, so a hit says that the bytes are in bounds and aligned.
// Each function returns false if it could not do all that the access needs.
#pragma once

#include <array>
#include <cstdint>

#include "simulator/executor/ordering.hpp"
#include "simulator/executor/repeated_reads.hpp"
#include "simulator/executor/requests.hpp"
#include "simulator/executor/shadow.hpp"

namespace sim {

inline constexpr std::size_t cache_slot_count = 256;

constexpr std::size_t cache_slot_of(std::uintptr_t address) {
    return address / page_bytes % cache_slot_count;
}

// An aligned access's part of a word of a byte_set.
template <std::uint64_t size_bytes>
constexpr std::uint64_t bits_for(std::uintptr_t address) {
    return ((1ULL << size_bytes) - 1) << address % 64;
}

// For whole pages whose reads need no stamp, so that all there is to do is to mark them. A hit
// takes about a dozen instructions.
template <std::uint64_t size_bytes>
class read_cache {
public:
    bool try_read(std::uintptr_t address) {
        const std::size_t slot = cache_slot_of(address);
        if (keys_[slot] != key_for(address)) [[unlikely]]
            return false;
        reinterpret_cast<std::uint64_t*>(origins_[slot])[address / 64] |=
            bits_for<size_bytes>(address);
        return true;
    }

    void insert(const page_shadow& whole) {
        const std::size_t slot = cache_slot_of(whole.begin);
        keys_[slot] = key_for(whole.begin);
        origins_[slot] = address_of(whole.used->read.words.data()) - whole.begin / 8;
    }

    void clear() { keys_ = {}; }

private:
    // The same for all aligned addresses in a page, different for a misaligned one, and never 0.
    static std::uintptr_t key_for(std::uintptr_t address) {
        return address | (page_bytes - size_bytes);
    }

    std::array<std::uintptr_t, cache_slot_count> keys_ = {};
    // Where the marks for address 0 would be, so that an address can serve as an index as it
    // stands.
    std::array<std::uintptr_t, cache_slot_count> origins_ = {};
};

template <std::uint64_t size_bytes>
inline constinit read_cache<size_bytes> the_read_cache;

// For all other pages, shared memory's too.
inline constinit page_shadow no_shadow;
inline constinit std::array<const page_shadow*, cache_slot_count> shadow_cache = [] {
    std::array<const page_shadow*, cache_slot_count> empty = {};
    empty.fill(&no_shadow);
    return empty;
}();

// These take the shadow's shift as a parameter. Where the caller knows it to be that of the
// access, as it usually is, the compiler does away with the loops.

template <std::uint64_t size_bytes>
bool covers(const page_shadow& shadow, std::uintptr_t end, int shift, std::uintptr_t address) {
    return address >= shadow.begin && address < end / size_bytes * size_bytes &&
           address % size_bytes == 0 && (size_bytes >> shift) != 0;
}

template <std::uint64_t size_bytes>
__attribute__((always_inline)) inline bool try_read(const page_shadow& shadow, int shift,
                                                    std::uintptr_t address, const void* code) {
    if (!covers<size_bytes>(shadow, shadow.read_end, shift, address)) return false;
    if (shadow.has_reads()) {
        const std::size_t first = shadow.offset_of(address) >> shift;
        for (std::size_t i = 0; i < size_bytes >> shift; ++i) {
            const stamp write = shadow.writes[first + i];
            if (write
                    ? !this_turn.plainly_follows(write)
                    : shadow.set_words != nullptr && (shadow.set_words[address % page_bytes / 64] &
                                                      bits_for<size_bytes>(address)) == 0) {
                return false;
            }
            stamp& read = shadow.reads[first + i];
            if (this_turn.plainly_follows(read)) {
                read = this_turn.own.with(code);
                if (size_bytes >> shift == 1 && write < this_turn.barrier && !the_turn_log.is_on) {
                    the_repeated_reads.insert<size_bytes>(address);
                }
            } else if (read.how() == manner::replaced_atomic) {
                return false;
            }
        }
    } else if (!the_turn_log.is_on) {
        shadow.end - shadow.begin == page_bytes ? the_read_cache<size_bytes>.insert(shadow)
                                                : the_repeated_reads.insert<size_bytes>(address);
    }
    shadow.used->read.words[address % page_bytes / 64] |= bits_for<size_bytes>(address);
    return true;
}

template <std::uint64_t size_bytes>
__attribute__((always_inline)) inline bool try_write(const page_shadow& shadow, int shift,
                                                     std::uintptr_t address, const void* code) {
    if (!covers<size_bytes>(shadow, shadow.write_end, shift, address)) return false;
    size_bytes >> shift == 1 ? the_repeated_reads.erase<size_bytes>(address)
                             : the_repeated_reads.end_period();
    if (shadow.has_writes()) {
        const std::size_t first = shadow.offset_of(address) >> shift;
        for (std::size_t i = 0; i < size_bytes >> shift; ++i) {
            if (!this_turn.plainly_follows(shadow.writes[first + i]) ||
                !this_turn.plainly_follows(shadow.reads[first + i])) {
                return false;
            }
            shadow.writes[first + i] = this_turn.own.with(code);
        }
    }
    shadow.used->written.words[address % page_bytes / 64] |= bits_for<size_bytes>(address);
    return true;
}

// The sample of accesses sees none that these caches serve.
inline void clear_read_caches() {
    the_repeated_reads.end_period();
    the_read_cache<1>.clear();
    the_read_cache<2>.clear();
    the_read_cache<4>.clear();
    the_read_cache<8>.clear();
    the_read_cache<16>.clear();
}

inline void clear_page_caches() {
    clear_read_caches();
    shadow_cache.fill(&no_shadow);
}

}  // namespace sim
