// Where each page of managed memory lives, and who may use it. The rules follow NVIDIA's open
// kernel driver (release 595) on a PCIe machine; docs/simulator-model.md states them in words.
//
// This is a pure state machine. It knows page numbers and processors, and nothing of pointers,
// threads or time. Each call appends what it did to a list of events.
#pragma once

#include <array>
#include <bit>
#include <bitset>
#include <cstdint>
#include <list>
#include <unordered_map>
#include <vector>

#include "trace/record.hpp"

namespace sim::paging {

inline constexpr std::uint64_t page_bytes = 4096;
inline constexpr std::uint64_t pages_per_region = 16;  // 64 KiB, to which a fault is widened
inline constexpr std::uint64_t pages_per_block = 512;  // 2 MiB, the unit of eviction
inline constexpr std::uint64_t block_bytes = pages_per_block * page_bytes;

inline constexpr int cpu = trace::cpu;
inline constexpr int nowhere = -2;
inline constexpr int max_devices = 8;

using cause = trace::paging_cause;
using effect = trace::paging_effect;

// One bit for the CPU and one for each device.
using processor_set = std::uint16_t;

constexpr processor_set only(int processor) {
    return 1U << (processor + 1);
}

// The CPU if it is a member, and otherwise the lowest device.
constexpr int first_of(processor_set processors) {
    return std::countr_zero(processors) - 1;
}

// Over PCIe a GPU can use host memory in place. Nobody else can use a GPU's memory.
constexpr bool can_map(int user, int holder) {
    return user == holder || holder == cpu;
}

struct page_state {
    processor_set holders = 0;  // none until first touch; several only under ReadMostly
    processor_set readers = 0;  // those that have a mapping, which may be remote
    processor_set writers = 0;

    processor_set accessed_by = 0;
    bool read_mostly = false;
    int preferred = nowhere;
    int last_prefetch = nowhere;

    bool operator==(const page_state&) const = default;
};

struct page_range {
    std::uint64_t first = 0;
    std::uint64_t count = 0;

    std::uint64_t end() const { return first + count; }
};

// Something that happened to adjacent pages of one block. If data moved, it is one transfer.
struct event {
    cause why;
    effect what;
    int from;
    int to;
    page_range pages;
};

// The pages that the driver brings along with a fault on page `faulted` of a block: the largest
// aligned power-of-two range around it that is more than 51% present, once its 64 KiB region is
// counted as present. Only the block's first `page_count` pages exist.
page_range density_prefetch(std::bitset<pages_per_block> present, std::uint64_t page_count,
                            std::uint64_t faulted);

class model {
public:
    // `pages` must start a block, and no page may be added twice. They start unpopulated.
    void add(page_range pages);
    void remove(page_range pages);

    // Returns pages to their first state, with no event.
    void discard(page_range pages);

    // How many blocks a device has room for: at least one, and any number until this is called.
    void set_capacity(int device, std::uint64_t block_count);

    // Returns whether the access faulted. Afterwards it would not.
    bool access(int processor, std::uint64_t page, bool is_write);

    void prefetch(page_range pages, int destination, cause why = cause::prefetch);

    // `advice` is one of the six set_ and unset_ kinds.
    void advise(page_range pages, trace::hint_kind advice, int processor);

    const page_state& state(std::uint64_t page) const;
    std::uint64_t blocks_held_by(int device) const { return devices_.at(device).by_age.size(); }

    // The events since the last call.
    std::vector<event> take_events();

private:
    using block_list = std::list<std::uint64_t>;

    struct block {
        std::vector<page_state> pages;
        std::array<std::uint16_t, max_devices> held_count = {};
        std::array<block_list::iterator, max_devices> age = {};  // valid while held_count is not 0
    };

    struct device {
        std::uint64_t capacity_blocks = UINT64_MAX;
        block_list by_age;  // the block that was filled longest ago comes first
    };

    page_state& at(std::uint64_t page);

    void serve(int processor, std::uint64_t page, int destination, bool is_write);
    page_range pages_to_bring(int processor, std::uint64_t page, int destination);
    void place(std::uint64_t page, int destination, bool keep_copies, cause why);
    void map(std::uint64_t page, int user, cause why);
    void map_accessed_by(std::uint64_t page, cause why);
    void advise_page(std::uint64_t page, trace::hint_kind advice, int processor);

    void set_holders(std::uint64_t page, processor_set holders);
    void make_room(int device, std::uint64_t block_count);

    void log(cause why, effect what, int from, int to, std::uint64_t page);
    void end_transfers() { first_open_event_ = events_.size(); }

    std::unordered_map<std::uint64_t, block> blocks_;
    std::array<device, max_devices> devices_;
    std::vector<event> events_;
    std::size_t first_open_event_ = 0;  // earlier events can no longer grow
};

}  // namespace sim::paging
