#include "simulator/machine/heap.hpp"

#include <sys/mman.h>

#include <cstring>

#include "simulator/machine/set_bytes.hpp"
#include "simulator/machine/untouched.hpp"

namespace sim {
namespace {

constexpr std::uint64_t max_gap_bytes = 256 << 10;
constexpr std::uint64_t least_huge_bytes = 16 << 20;
constexpr std::size_t max_quarantined_count = 4096;
constexpr std::uint64_t max_quarantined_bytes = 1 << 30;

// Huge both as an int and as a float, so that neither a sum nor a maximum can hide it.
constexpr int dirt_byte = 0x7b;

void* mapping_of(const allocation& each) {
    return reinterpret_cast<void*>((each.address - each.gap_bytes) / page_bytes * page_bytes);
}

bool is_traced(const allocation& each) {
    return each.kind != memory_kind::shared && each.kind != memory_kind::pageable &&
           each.made_by != allocator::kernel_malloc;
}

}  // namespace

trace::memory_kind traced_kind(const allocation* memory) {
    if (memory == nullptr) return trace::memory_kind::pageable;
    if (memory->kind == memory_kind::managed) return trace::memory_kind::managed;
    if (memory->kind == memory_kind::pinned) return trace::memory_kind::pinned;
    return trace::memory_kind::device;
}

heap::heap(const settings& chosen, pager& pages, recorder& log)
    : settings_(chosen), pager_(pages), recorder_(log) {
    for (int device = 0; device < chosen.device_count; ++device) {
        pager_.set_room(device, chosen.device_bytes);
    }
}

allocation* heap::allocate(allocation wanted) {
    if (wanted.size_bytes > settings_.host_bytes - total_bytes_) return nullptr;
    if (takes_device_memory(wanted) &&
        wanted.size_bytes > settings_.device_bytes - device_bytes_.at(wanted.device)) {
        return nullptr;
    }
    // Real pages and the model's must break at the same bytes.
    const std::uint64_t offset_bytes =
        wanted.kind == memory_kind::managed ? pager_.next_offset_in_page(wanted.size_bytes) : 0;
    const std::uint64_t used_bytes = round_up(offset_bytes + wanted.size_bytes, page_bytes);
    wanted.gap_bytes = std::min(used_bytes, max_gap_bytes);
    void* mapping = mmap(nullptr, used_bytes + 2 * wanted.gap_bytes, PROT_READ | PROT_WRITE,
                         MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
    if (mapping == MAP_FAILED) return nullptr;
    // Faults on small pages would take longer than a copy does. Managed memory may be used
    // sparsely.
    if (wanted.kind != memory_kind::managed && used_bytes >= least_huge_bytes)
        madvise(mapping, used_bytes + 2 * wanted.gap_bytes, MADV_HUGEPAGE);
    wanted.address = address_of(mapping) + wanted.gap_bytes + offset_bytes;
    if (settings_.dirties_new_memory) {
        std::memset(reinterpret_cast<void*>(wanted.address), dirt_byte, wanted.size_bytes);
    }
    allocation& made = adopt(std::move(wanted));
    if (made.kind != memory_kind::pinned)
        begin_unset(made, std::byte(settings_.dirties_new_memory ? dirt_byte : 0));
    return &made;
}

page& heap::adopt_pageable(std::uintptr_t address) {
    const std::uintptr_t start = address / page_bytes * page_bytes;
    return adopt({.kind = memory_kind::pageable,
                  .size_bytes = page_bytes,
                  .address = start,
                  .was_untouched = address_space::is_mapped(start) && untouched::is_marked(start)})
        .pages.front();
}

void heap::renew_pageable(std::uintptr_t address, std::uint64_t size_bytes) {
    for (std::uintptr_t start = round_up(address, page_bytes);
         start + page_bytes <= address + size_bytes; start += page_bytes) {
        const page* old = address_space::find(start);
        if (old != nullptr && old->owner->kind == memory_kind::pageable) release(*old->owner, 0);
        untouched::mark(start);
    }
}

allocation& heap::adopt(allocation made) {
    made.serial = ++serial_count_;
    allocation& kept = *(live_[serial_count_] = std::make_unique<allocation>(std::move(made)));
    if (is_traced(kept)) {
        kept.id = ++traced_count_;
        recorder_.write(trace::allocation{recorder_.begin_call(kept.site), kept.id, kept.name,
                                          traced_kind(&kept), kept.size_bytes, kept.device,
                                          kept.made_by == allocator::declaration});
    }
    account(kept, +1);
    if (kept.kind == memory_kind::managed || kept.kind == memory_kind::pageable) pager_.add(kept);
    address_space::insert(kept);
    return kept;
}

void heap::release(allocation& freed, site_id site) {
    if (freed.id != 0) recorder_.write(trace::release{recorder_.begin_call(site), freed.id});
    if (freed.model_address != 0) pager_.remove(freed);
    account(freed, -1);

    freed.is_freed = true;
    freed.freed_at = site;
    address_space::update_bounds(freed);
    for (page& each : freed.pages) each.pending.clear();
    count_as_set(freed);
    if (freed.has_own_mapping()) {
        madvise(mapping_of(freed), freed.pages.size() * page_bytes, MADV_DONTNEED);
    } else {
        address_space::erase(freed);  // it is ordinary memory again
    }
    quarantine(std::move(live_.extract(freed.serial).mapped()));
}

void heap::quarantine(std::unique_ptr<allocation> freed) {
    quarantined_bytes_ += freed->size_bytes;
    quarantine_.push_back(std::move(freed));
    while (quarantine_.size() > 1 && (quarantine_.size() > max_quarantined_count ||
                                      quarantined_bytes_ > max_quarantined_bytes)) {
        allocation& oldest = *quarantine_.front();
        // A kernel that frees what it allocated may still be running.
        if (std::ranges::any_of(oldest.pages, &page::current)) return;
        if (oldest.has_own_mapping()) {
            address_space::erase(oldest);
            munmap(mapping_of(oldest), oldest.pages.size() * page_bytes);
        }
        quarantined_bytes_ -= oldest.size_bytes;
        quarantine_.pop_front();
    }
}

// Managed memory can outgrow a device only where pages can be evicted.
bool heap::takes_device_memory(const allocation& each) const {
    return each.kind == memory_kind::device ||
           (each.kind == memory_kind::managed && !settings_.platform.has_concurrent_access());
}

void heap::account(const allocation& each, int sign) {
    if (!each.has_own_mapping()) return;
    total_bytes_ += sign * each.size_bytes;
    if (each.made_by == allocator::kernel_malloc) kernel_malloc_bytes_ += sign * each.size_bytes;
    if (!takes_device_memory(each)) return;
    std::uint64_t& used_bytes = device_bytes_.at(each.device);
    used_bytes += sign * each.size_bytes;
    pager_.set_room(each.device, settings_.device_bytes - used_bytes, each.site);
}

std::uint64_t heap::free_bytes(int device) const {
    const std::uint64_t used_bytes = device_bytes_.at(device) + pager_.resident_bytes(device);
    return settings_.device_bytes - std::min(used_bytes, settings_.device_bytes);
}

std::vector<allocation*> heap::live() const {
    std::vector<allocation*> all;
    all.reserve(live_.size());
    for (const auto& [serial, each] : live_) all.push_back(each.get());
    return all;
}

}  // namespace sim
