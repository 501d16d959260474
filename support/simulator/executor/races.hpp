// Finds pairs of accesses, by two threads of one launch, that nothing orders.
//
// Most are only collected, and verdicts.hpp judges them when the launch has ended. Those that would
// have it go on with garbage are diagnosed at once.
#pragma once

#include <optional>
#include <unordered_set>
#include <vector>

#include "simulator/executor/ordering.hpp"
#include "simulator/executor/shadow.hpp"

namespace sim {

// More than this in one launch would only say the same again.
inline constexpr std::size_t max_races = 64;

enum class race_kind : std::uint8_t {
    read_and_write,
    read_and_atomic,
    write_and_atomic,
    two_writes,   // of different values
    lost_update,  // a thread has read another's write, and written over it
};

// All the unordered pairs of two pieces of code, in one allocation.
struct race {
    race_kind kind;
    const allocation* memory;

    // The first pair to be seen. `one` is the read, if there is one, and otherwise the plain write.
    stamp one;
    stamp other;
    std::uint64_t one_block;
    std::uint64_t other_block;
    std::uintptr_t address;

    bool is_unfenced;      // every pair was handed over, but with no fence
    bool is_in_one_warp;   // every pair
    bool is_in_one_block;  // some pair
    bool has_many_elements = false;
    bool has_effect = false;      // some write of a pair is known to have changed the value
    bool is_other_later = false;  // of the first pair

    bool is_volatile() const {
        return one.how() == manner::as_volatile || other.how() == manner::as_volatile;
    }
    bool is_plain_in_shared_memory() const {
        return memory->kind == memory_kind::shared && kind == race_kind::read_and_write &&
               !is_volatile() && !is_unfenced;
    }
    bool is_at(std::uintptr_t byte) const { return byte - address < sizeof(std::uint64_t); }
    bool is_like(const race& rival) const {
        return memory == rival.memory && kind == rival.kind &&
               one.code_key() == rival.one.code_key() && other.code_key() == rival.other.code_key();
    }
};

class race_checker {
public:
    explicit race_checker(launch_order& order) : order_(order) {}

    // For a plain or volatile access within one page, before it happens.
    void check(const page_shadow& shadow, const access& made);

    // For an atomic, after it has happened. One that has changed nothing is only a read.
    void check_atomic(const access& made, manner how, bool has_changed);

    void end_turn() {
        if (doubtful_write_) settle_write();
    }

    const std::vector<race>& races() const { return races_; }

    // True if the launch has built something in this memory with compare-and-swap or exchange.
    bool has_swaps(const allocation& memory) const { return swapped_.contains(&memory); }
    bool has_swaps() const { return !swapped_.empty(); }

    // True if a plain write has replaced a swap, as when a union-find shortens a
    // path.
    bool is_relinked(const allocation& memory) const { return relinked_.contains(&memory); }

private:
    struct element {
        const page_shadow& shadow;
        const access& made;
        std::uintptr_t address;
        stamp& read;
        stamp& write;
    };

    void check_read(const element& at, stamp own);
    void check_write(const element& at, stamp own);
    void check_overwrite(const element& at, stamp own, order overwritten);
    void check_beside_plain_write(const element& at, stamp own, bool has_changed);
    void replace_by_atomic(const element& at, stamp own);
    race pair(race_kind kind, const element& at, stamp one, stamp other, order found) const;
    void add(const race& found);
    void add_once_written(const race& found, const access& made);
    void settle_write();

    launch_order& order_;
    std::vector<race> races_;
    std::unordered_set<const allocation*> swapped_;
    std::unordered_set<const allocation*> relinked_;

    // A hook runs before its write, so only later does it show whether that changed anything.
    std::optional<access> doubtful_write_;
    std::vector<std::byte> old_bytes_;
    std::vector<race> doubtful_races_;
};

}  // namespace sim
