#include "simulator/executor/races.hpp"

#include <deque>
#include <span>

#include "simulator/executor/block.hpp"
#include "simulator/executor/shared_memory.hpp"

namespace sim {
namespace {

// Enough for a launch that writes 128 MiB of floats. Pages beyond that go unchecked.
constexpr std::uint64_t max_table_bytes = 256 << 20;

bool was_atomic(stamp made) {
    return (made & 1) != 0;
}

bool overlap(const access& a, const access& b) {
    return a.address < b.address + b.size_bytes && b.address < a.address + a.size_bytes;
}

}  // namespace

struct race_checker::storage {
    std::deque<writer_table> tables;
    std::size_t used_count = 0;
    std::uint64_t used_bytes = 0;
    std::deque<shared_shadow> shared_shadows;
};

// --- Time ---

void race_checker::begin_launch() {
    if (storage_ == nullptr) storage_ = new storage;
    storage_->used_count = 0;
    storage_->used_bytes = 0;
    suspect_count_ = 0;
    shared_writers_.reset();
}

void race_checker::begin_block() {
    block_time_ = barrier_time_ = ++time_;
    has_fenced_ = false;
}

void race_checker::pass_warp_barrier(unsigned first_thread, unsigned lanes) {
    ++time_;
    for_each_lane(lanes, [&](unsigned lane) { warp_barrier_times_[first_thread + lane] = time_; });
}

void race_checker::publish() {
    published_time_ = ++time_;
    begin_turn(thread_);
}

bool race_checker::is_ordered(stamp earlier) const {
    return is_from_this_block(earlier) ? is_ordered_in_block(earlier)
                                       : earlier >> time_shift < published_time_;
}

// --- Global memory ---

void race_checker::check_global(footprint& used, const access& made) {
    if (made.kind == access_kind::read && used.writers != nullptr) {
        used.writers->for_each(made, [&](std::uintptr_t element, stamp write) {
            const bool is_valid = used.written.contains(element) || used.updated.contains(element);
            if (!is_valid || is_ordered(write)) return;
            add_suspect(
                {{element, used.writers->element_bytes(), made.kind, made.code}, write, false});
        });
    }
    if (!is_write(made.kind)) return;

    note_write(made);
    if (used.written_by == nullptr) used.writers = table_for(made);
    if (used.writers == nullptr) return;
    used.writers->fit(made);
    used.writers->for_each(
        made, [&](std::uintptr_t, stamp& write) { write = own_stamp_ | is_atomic(made.kind); });
}

writer_table* race_checker::table_for(const access& first) {
    if (storage_->used_bytes >= max_table_bytes) return nullptr;
    if (storage_->used_count == storage_->tables.size()) storage_->tables.emplace_back();
    writer_table& table = storage_->tables[storage_->used_count++];
    table.restart(first);
    storage_->used_bytes += table.size_bytes();
    return &table;
}

// --- Shared memory ---

shared_shadow& race_checker::shadow_of(page& used, const access& made) {
    if (used.shadow == nullptr) used.shadow = &storage_->shared_shadows.emplace_back();
    shared_shadow& shadow = *used.shadow;
    if (std::exchange(shadow.block_time, block_time_) != block_time_)
        shared_memory::claim(used, made);
    return shadow;
}

void race_checker::check_shared(page& used, const access& made) {
    shadow_page<shared_cell>& cells = shadow_of(used, made).cells;
    cells.fit(made);
    if (made.kind == access_kind::atomic_read) return;
    if (is_write(made.kind)) {
        note_write(made);
        shared_writers_.set(thread_);
    }

    // A structure may be copied with its padding, so one written element is enough.
    bool was_written = false;
    cells.for_each(made, [&](std::uintptr_t element, shared_cell& cell) {
        was_written |= is_from_this_block(cell.write);
        const bool meets_plain_write = !was_atomic(cell.write) && !is_ordered_in_block(cell.write);
        if (made.kind == access_kind::read) {
            // Whether it lacks a barrier or an atomic depends on what the thread does next.
            if (meets_plain_write) {
                add_suspect(
                    {{element, cells.element_bytes(), made.kind, made.code}, cell.write, true});
            }
            return note_read(cell);
        }
        if (made.kind == access_kind::write && !is_ordered_in_block(cell.read)) {
            diagnose_missing_barrier(made, cell.read, "reads");
        }
        if (made.kind == access_kind::atomic_update && meets_plain_write) {
            diagnose_missing_barrier(made, cell.write, "writes");
        }
        cell.write = own_stamp_ | is_atomic(made.kind);
    });
    const bool reads = made.kind == access_kind::read || made.kind == access_kind::atomic_update;
    if (reads && !was_written) shared_memory::note_if_unset(used, made);
}

// --- Verdicts ---

void race_checker::add_suspect(const suspect& added) {
    suspect& slot = suspects_[suspect_count_++ % suspects_.size()];
    if (suspect_count_ > suspects_.size() && slot.is_shared) drop_suspects();
    slot = added;
}

void race_checker::drop_suspects() {
    const std::size_t count = std::min(std::exchange(suspect_count_, 0), suspects_.size());
    for (const suspect& each : std::span(suspects_).first(count)) {
        if (each.is_shared) diagnose_missing_barrier(each.read, each.write, "writes");
    }
}

void race_checker::note_write(const access& made) {
    if (is_atomic(made.kind)) {
        if (has_fenced_) publish();
        return;
    }
    const std::size_t count = std::min(suspect_count_, suspects_.size());
    for (const suspect& each : std::span(suspects_).first(count)) {
        if (!overlap(each.read, made)) continue;
        const allocation& memory = *address_space::find(made.address)->owner;
        diagnose_in_kernel(
            {"forgotten_atomic",
             current_device_site(),
             {text(current_thread_name(), " reads and then ", describe(made, memory), "."),
              text(other_thread(each.write), " writes them too, with no barrier between, so one ",
                   "update can be lost."),
              describe(memory)},
             "use atomicAdd or another atomic, or give each thread an element of its own."});
    }
}

std::string race_checker::other_thread(stamp earlier) const {
    if (!is_from_this_block(earlier)) return "A thread of another block";
    return text("Thread ", thread_of(earlier), " of the same block");
}

void race_checker::diagnose_missing_barrier(const access& made, stamp earlier,
                                            const char* other_use) const {
    current_mode = mode::simulator;
    const allocation& memory = *address_space::find(made.address)->owner;
    diagnose_in_kernel(
        {"missing_barrier",
         the_machine().sites.at(made.code, running.launch->site),
         {text(current_thread_name(), " ", describe(made, memory), "."),
          text(other_thread(earlier), " ", other_use, " them, with no barrier between."),
          describe(memory)},
         "put __syncthreads between the two, or __syncwarp if they are always in one warp."});
}

}  // namespace sim
