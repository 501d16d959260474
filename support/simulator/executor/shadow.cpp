#include "simulator/executor/shadow.hpp"

#include <algorithm>
#include <bit>
#include <memory>

#include "simulator/executor/page_cache.hpp"
#include "simulator/machine/machine.hpp"

namespace sim {
namespace {

// Most large arrays are only read, and stamping those reads would double a kernel's time. So they
// get stamps from the launch's first write to the array on.
constexpr std::uint64_t always_stamped_bytes = 64 << 10;

// No byte of shared memory is set until its block sets it, and its use leaves no footprint.
constexpr byte_set nothing_set;

bool is_shared(const page& used) {
    return used.owner->kind == memory_kind::shared;
}

}  // namespace

template <typename T>
T* shadow_store::allocate(std::size_t count) {
    used_bytes_ += count * sizeof(T);
    T* const made = std::pmr::polymorphic_allocator<T>(&memory_).allocate(count);
    std::uninitialized_value_construct_n(made, count);
    return made;
}

bool shadow_store::needs_read_stamps(const page& used) const {
    const allocation& memory = *used.owner;
    if (memory.kind == memory_kind::constant) return false;
    return memory.size_bytes <= always_stamped_bytes || is_shared(used) ||
           used.set_words != nullptr || written_.contains(&memory);
}

void shadow_store::begin_writing(const allocation& memory) {
    if (memory.size_bytes <= always_stamped_bytes || !written_.insert(&memory).second) return;
    clear_page_caches();
    for (page_shadow* each : all_) {
        if (each->where->owner == &memory) each->read_end = 0;
    }
}

void shadow_store::split(page_shadow& shadow, int shift) {
    the_repeated_reads.end_period();  // a write would no longer find its element there
    const int steps = std::exchange(shadow.shift, shift) - shift;
    for (stamp** stamps : {&shadow.reads, &shadow.writes}) {
        if (*stamps == no_stamps.data()) continue;
        auto* const finer = allocate<stamp>(shadow.element_count());
        for (std::size_t i = 0; i < shadow.element_count(); ++i) finer[i] = (*stamps)[i >> steps];
        *stamps = finer;
    }
}

page_shadow& shadow_store::prepare(page& used, const access& made) {
    const int shift = std::countr_zero(made.address | made.size_bytes | 16);
    if (used.shadow == nullptr) {
        used.shadow = all_.emplace_back(allocate<page_shadow>(1));
        *used.shadow = {
            .begin = used.begin,
            .end = used.end,
            .used = is_shared(used) ? &the_only<footprint>() : used.current,
            .set_words = is_shared(used) ? nothing_set.words.data() : used.set_words.load(),
            .shift = shift,
            .where = &used};
    }
    page_shadow& shadow = *used.shadow;
    if (shift < shadow.shift) split(shadow, shift);
    if (!shadow.has_reads() && !shadow.has_writes() && !is_shared(used)) {
        shadow.is_checked = is_within_budget();
    }

    const bool wants_reads = is_write(made.kind) ? is_atomic(made.kind) : needs_read_stamps(used);
    if (shadow.is_checked && !shadow.has_reads() && wants_reads) {
        shadow.reads = allocate<stamp>(shadow.element_count());
    }
    if (!is_write(made.kind)) return shadow;

    is_complete_ &= shadow.is_checked;
    if (!shadow.is_checked || shadow.has_writes()) return shadow;
    shadow.writes = allocate<stamp>(shadow.element_count());
    if (is_shared(used)) return shadow;
    begin_writing(*used.owner);
    shadow.before = allocate<std::byte>(shadow.bytes().size());
    std::ranges::copy(shadow.bytes(), shadow.before);
    return shadow;
}

void shadow_store::close_later(page_shadow& opened) {
    if (!std::exchange(opened.is_to_close, true)) to_close_.push_back(&opened);
}

void shadow_store::close() {
    for (page_shadow* each : to_close_) {
        each->read_end = each->write_end = 0;
        each->is_to_close = false;
    }
    to_close_.clear();
    clear_page_caches();
}

void shadow_store::detach() const {
    for (const page_shadow* each : all_) each->where->shadow = nullptr;
    clear_page_caches();
}

}  // namespace sim
