// Races among the threads of one launch.
//
// Each write leaves a stamp: which thread made it, and when. Time advances at each block, barrier
// and warp operation, so a stamp tells whether anything has come between that write and now.
//
// In global memory only one thing is a mistake: reading what another thread wrote, with nothing
// between, and then writing it back. That is a forgotten atomic. Flags that many threads set, and
// lock-free code that reads beside atomics, are left alone. Shared memory is held to more: any
// plain read needs a barrier between it and another thread's plain write, before or after.
#pragma once

#include <array>
#include <bit>
#include <bitset>
#include <cstdint>
#include <vector>

#include "simulator/machine/address_space.hpp"
#include "simulator/machine/settings.hpp"

namespace sim {

// A cell for each element of a page. Elements start as wide as the first access, and are split
// when a narrower one comes.
template <typename Cell>
class shadow_page {
public:
    std::uint64_t element_bytes() const { return 1U << shift_; }
    std::uint64_t size_bytes() const { return cells_.capacity() * sizeof(Cell); }
    Cell& at(std::uintptr_t address) { return cells_[address % page_bytes >> shift_]; }

    // The cells keep whatever they held.
    void restart(const access& first) {
        shift_ = shift_for(first);
        cells_.resize(page_bytes >> shift_);
    }

    // Makes `made` cover whole elements.
    void fit(const access& made) {
        if (cells_.empty()) return restart(made);
        const int shift = shift_for(made);
        if (shift >= shift_) return;
        std::vector<Cell> finer(page_bytes >> shift);
        for (std::size_t i = 0; i < finer.size(); ++i) finer[i] = cells_[i >> (shift_ - shift)];
        cells_ = std::move(finer);
        shift_ = shift;
    }

    // Calls visit(address, cell) for each element that `made` touches.
    template <typename Visit>
    void for_each(const access& made, Visit visit) {
        const std::uintptr_t end = made.address + made.size_bytes;
        for (auto next = made.address >> shift_ << shift_; next < end; next += element_bytes()) {
            visit(next, at(next));
        }
    }

private:
    static int shift_for(const access& made) {
        return std::countr_zero(made.address | made.size_bytes | 16);
    }

    int shift_ = 0;
    std::vector<Cell> cells_;
};

// Time, then the thread's number in its block, then whether the access was atomic.
using stamp = std::uint64_t;

constexpr unsigned thread_of(stamp made) {
    return (made >> 1) % max_block_size;
}

// Threads, by their numbers in a block.
using thread_set = std::bitset<max_block_size>;

inline std::uint32_t count_of(const thread_set& threads) {
    return std::min<std::uint32_t>(threads.count(), trace::max_counted_writers);
}

// A cell means something only where the footprint has the byte as written or updated.
class writer_table : public shadow_page<stamp> {};

struct shared_cell {
    stamp write = 0;
    stamp read = 0;
};

struct shared_shadow {
    shadow_page<shared_cell> cells;
    std::uint64_t block_time = 0;  // of the last block to use the page
};

class race_checker {
public:
    // --- From the executor ---

    void begin_launch();
    void begin_block();
    void pass_block_barrier() { barrier_time_ = ++time_; }
    void pass_warp_barrier(unsigned first_thread, unsigned lanes);

    // Code that hands data over by itself does it with a fence, then an atomic write. From then on
    // every earlier write counts as ordered, which can hide a race but never invents one.
    void pass_fence() { has_fenced_ = true; }
    void publish();

    void begin_turn(unsigned thread) {
        thread_ = thread;
        own_stamp_ = time_ << time_shift | thread << 1;
    }

    void end_turn() {
        if (suspect_count_ != 0) drop_suspects();
    }

    std::uint32_t shared_writer_count() const { return count_of(shared_writers_); }

    // --- From the hooks, for an access within one page, before `used` is marked ---

    void check_global(footprint& used, const access& made);
    void check_shared(page& used, const access& made);

    // The common case of check_shared for a plain read. Returns false if it was not that case.
    bool try_shared_read(shared_shadow& shadow, std::uintptr_t address,
                         std::uint64_t size_bytes) const {
        if (shadow.block_time != block_time_ || shadow.cells.element_bytes() != size_bytes)
            return false;
        shared_cell& cell = shadow.cells.at(address);
        if (!is_from_this_block(cell.write) || !is_ordered_in_block(cell.write)) return false;
        note_read(cell);
        return true;
    }

    // While this is false, all that check_global does for a plain write is to leave own_stamp().
    bool has_suspects() const { return suspect_count_ != 0; }
    stamp own_stamp() const { return own_stamp_; }

private:
    static constexpr int time_shift = 11;

    // A plain read of another thread's write, with nothing between them.
    struct suspect {
        access read;
        stamp write;
        bool is_shared;
    };

    bool is_from_this_block(stamp earlier) const { return earlier >> time_shift >= block_time_; }

    bool is_ordered_in_block(stamp earlier) const {
        const std::uint64_t time = earlier >> time_shift;
        const unsigned other = thread_of(earlier);
        if (time < barrier_time_ || time < published_time_ || other == thread_) return true;
        // Both lanes having met somebody since is taken for their having met each other.
        return other / warp_size == thread_ / warp_size && time < warp_barrier_times_[other] &&
               time < warp_barrier_times_[thread_];
    }

    // Another thread's read matters more: this one's own cannot race with its write.
    void note_read(shared_cell& cell) const {
        if (is_ordered_in_block(cell.read)) cell.read = own_stamp_;
    }

    bool is_ordered(stamp earlier) const;
    void note_write(const access& made);
    void add_suspect(const suspect& added);
    void drop_suspects();
    writer_table* table_for(const access& first);
    shared_shadow& shadow_of(page& used, const access& made);
    std::string other_thread(stamp earlier) const;
    [[noreturn]] void diagnose_missing_barrier(const access& made, stamp earlier,
                                               const char* other_use) const;

    std::uint64_t time_ = 0;
    std::uint64_t block_time_ = 0;
    std::uint64_t barrier_time_ = 0;
    std::uint64_t published_time_ = 0;
    bool has_fenced_ = false;
    unsigned thread_ = 0;
    stamp own_stamp_ = 0;
    std::array<std::uint64_t, max_block_size> warp_barrier_times_ = {};
    thread_set shared_writers_;

    // The running thread's latest, in a ring.
    std::array<suspect, 16> suspects_ = {};
    std::size_t suspect_count_ = 0;

    // Kept from launch to launch, and never destroyed: static destructors may launch too.
    struct storage;
    storage* storage_ = nullptr;
};

inline constinit race_checker the_races;

}  // namespace sim
