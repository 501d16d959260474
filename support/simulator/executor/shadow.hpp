// What the race checker keeps beside each page that a launch uses.
#pragma once

#include <cstddef>
#include <memory_resource>
#include <span>
#include <unordered_set>
#include <vector>

#include "simulator/executor/stamp.hpp"
#include "simulator/machine/address_space.hpp"

namespace sim {

// Stands for the stamps of a page that has had no such access.
inline constinit std::array<stamp, page_bytes> no_stamps = {};

// Each element has the stamp of its last write, and of one read: the one that is least likely to be
// ordered before a later write. Elements start as wide as the first access, and are split when a
// narrower one comes.
struct page_shadow {
    std::uintptr_t begin = 0;
    std::uintptr_t end = 0;

    // The hooks may serve accesses up to these by themselves. Zero sends them all the long way.
    std::uintptr_t read_end = 0;
    std::uintptr_t write_end = 0;

    stamp* reads = no_stamps.data();
    stamp* writes = no_stamps.data();
    footprint* used = nullptr;
    const std::uint64_t* set_words = nullptr;  // as the page's
    int shift = 0;                             // an element has 1 << shift bytes

    bool is_checked = true;   // false once the launch has run out of room for stamps
    bool is_claimed = false;  // for shared memory, by the running block
    bool is_to_close = false;
    page* where = nullptr;
    std::byte* before = nullptr;  // what global memory held, once the launch has written here

    bool has_reads() const { return reads != no_stamps.data(); }
    bool has_writes() const { return writes != no_stamps.data(); }
    std::uint64_t element_bytes() const { return 1U << shift; }
    std::size_t offset_of(std::uintptr_t address) const { return address - begin / 16 * 16; }
    std::size_t index_of(std::uintptr_t address) const { return offset_of(address) >> shift; }
    std::size_t element_count() const { return index_of(end - 1) + 1; }
    std::span<std::byte> bytes() const {
        return {reinterpret_cast<std::byte*>(begin), end - begin};
    }

    // Calls visit(address, index) for each element that `made` touches.
    template <typename Visit>
    void for_each(const access& made, Visit visit) const {
        for (std::uintptr_t next = made.address; next < made.address + made.size_bytes;
             next += element_bytes()) {
            visit(next, index_of(next));
        }
    }
};

// The shadows of one launch.
class shadow_store {
public:
    // One launch after another uses the same memory.
    explicit shadow_store(std::span<std::byte> memory) : memory_(memory.data(), memory.size()) {}

    // Enough for a launch that writes 80 MiB of floats. Pages beyond that go unchecked.
    static constexpr std::uint64_t budget_bytes = 256 << 20;

    // It has no physical memory until it is used, and is never released.
    static std::span<std::byte> new_memory() { return {new std::byte[budget_bytes], budget_bytes}; }

    // Makes the page's shadow ready for `made`, which has not happened yet.
    page_shadow& prepare(page& used, const access& made);

    // Has close() send the page's accesses the long way again.
    void close_later(page_shadow& opened);
    void close();

    // The pages forget their shadows, which can still be read here.
    void detach() const;

    const std::vector<page_shadow*>& all() const { return all_; }

    // True if every write can be undone.
    bool is_complete() const { return is_complete_; }
    bool is_within_budget() const { return used_bytes_ < budget_bytes; }

private:
    template <typename T>
    T* allocate(std::size_t count);
    bool needs_read_stamps(const page& used) const;
    void begin_writing(const allocation& memory);
    void split(page_shadow& shadow, int shift);

    std::pmr::monotonic_buffer_resource memory_;
    std::uint64_t used_bytes_ = 0;
    std::vector<page_shadow*> all_;
    std::vector<page_shadow*> to_close_;
    std::unordered_set<const allocation*> written_;
    bool is_complete_ = true;
};

}  // namespace sim
