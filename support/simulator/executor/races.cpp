#include "simulator/executor/races.hpp"

#include <algorithm>
#include <cstring>

#include "simulator/executor/kernel.hpp"
#include "simulator/executor/race_reports.hpp"

namespace sim {
namespace {

bool is_shared(const page_shadow& shadow) {
    return shadow.where->owner->kind == memory_kind::shared;
}

bool is_sum(manner how) {
    return how == manner::integer_sum || how == manner::float_sum;
}

// True if the launch has left this element as it found it.
bool is_unchanged(const page_shadow& shadow, std::uintptr_t address) {
    return shadow.before != nullptr &&
           std::memcmp(shadow.before + (address - shadow.begin), reinterpret_cast<void*>(address),
                       shadow.element_bytes()) == 0;
}

// Writing the value that is there already is harmless as a rule, as when many threads raise a flag.
bool matters_without_effect(const race& found) {
    // Lanes that keep step all read the same and so write the same, even as they lose updates.
    if (found.kind == race_kind::read_and_write)
        return found.is_volatile() || found.memory->kind == memory_kind::shared;
    // A total that never changes has only had the luck of the data.
    const page* const place = address_space::find(found.address);
    return found.kind == race_kind::lost_update && !found.is_volatile() && place != nullptr &&
           is_unchanged(*place->shadow, found.address);
}

}  // namespace

void race_checker::check(const page_shadow& shadow, const access& made) {
    // Not at a read: the copy of a structure reports its write, then its read, and only then
    // happens.
    if (is_write(made.kind)) settle_write();
    // A flag of the program's own may announce what was written before it.
    if (made.is_volatile && is_write(made.kind)) order_.signal();
    if (is_write(made.kind) ? !shadow.has_writes() : !shadow.has_reads()) {
        if (made.is_volatile && !shadow.is_checked) order_.acquire(order_.now());
        return;
    }
    const stamp own =
        this_turn.own.with(made.code, made.is_volatile ? manner::as_volatile : manner::plain);
    shadow.for_each(made, [&](std::uintptr_t address, std::size_t index) {
        const element at = {shadow, made, address, shadow.reads[index], shadow.writes[index]};
        is_write(made.kind) ? check_write(at, own) : check_read(at, own);
    });
}

void race_checker::check_read(const element& at, stamp own) {
    const order found = order_.of(at.write);
    if (found != order::ordered && !is_unchanged(at.shadow, at.address)) {
        const bool is_beside_atomic = is_atomic(at.write.how());
        add(pair(is_beside_atomic ? race_kind::read_and_atomic : race_kind::read_and_write, at, own,
                 at.write, found));
    }
    const order kept = order_.of(at.read);
    if (kept != order::ordered && at.read.how() == manner::replaced_atomic) {
        add(pair(race_kind::read_and_atomic, at, own, at.read.as(manner::merge), kept));
    }
    if (at.made.is_volatile || at.write.how() != manner::plain)
        order_.acquire(at.write.time(), is_shared(at.shadow));
    // With a race known already, all that matters is whether this thread writes the value back.
    if (found != order::ordered || kept == order::ordered) at.read = own;
}

void race_checker::check_write(const element& at, stamp own) {
    if (at.write.how() == manner::swap) relinked_.insert(at.shadow.where->owner);
    if (const order found = order_.of(at.write); found != order::ordered)
        check_overwrite(at, own, found);
    if (const order found = order_.of(at.read);
        found != order::ordered && !is_replaced(at.read.how())) {
        const race met = pair(race_kind::read_and_write, at, at.read, own, found);
        if (met.is_plain_in_shared_memory() && !at.write) diagnose_in_kernel(unordered(met, own));
        add_once_written(met, at.made);
    }
    at.write = own;
}

void race_checker::check_overwrite(const element& at, stamp own, order overwritten) {
    const bool has_read =
        order_.is_own(at.read) && !(at.read < this_turn.barrier) && !is_replaced(at.read.how());
    if (has_read && overwritten == order::none) {
        return add_once_written(pair(race_kind::lost_update, at, own, at.write, overwritten),
                                at.made);
    }
    // A volatile write is an atomic store, and a plain one may open a lock.
    const manner earlier = at.write.how();
    if (at.made.is_volatile || earlier == manner::as_volatile || earlier == manner::swap) return;
    if (earlier == manner::plain) {
        if (!has_read)
            add_once_written(pair(race_kind::two_writes, at, own, at.write, overwritten), at.made);
        return;
    }
    const race met = pair(race_kind::write_and_atomic, at, own, at.write, overwritten);
    if (overwritten == order::none && (is_shared(at.shadow) || is_sum(earlier)))
        diagnose_in_kernel(unordered(met, own));
    add_once_written(met, at.made);
}

void race_checker::check_atomic(const access& made, manner how, bool has_changed) {
    const page* const place = address_space::find(made.address);
    if (place == nullptr || place->shadow == nullptr) return;
    const page_shadow& shadow = *place->shadow;
    if (how == manner::swap && is_write(made.kind)) {
        swapped_.insert(place->owner);
        place->shadow->write_end = 0;  // so that a write over the swap comes here
    }
    if (!shadow.is_checked) order_.acquire(order_.now());
    if (has_changed) order_.signal();

    const stamp own = this_turn.own.with(made.code, how);
    shadow.for_each(made, [&](std::uintptr_t address, std::size_t index) {
        const element at = {shadow, made, address, shadow.reads[index], shadow.writes[index]};
        check_beside_plain_write(at, own, has_changed);
        const launch_time written_at = at.write.time();
        if (has_changed && shadow.has_writes()) replace_by_atomic(at, own);
        order_.acquire(written_at, is_shared(shadow));
    });
}

void race_checker::check_beside_plain_write(const element& at, stamp own, bool has_changed) {
    stamp write = at.write;
    if (write.how() != manner::plain)
        write = at.read.how() == manner::replaced_write ? at.read.as(manner::plain) : stamp();
    const order found = order_.of(write);
    if (found == order::ordered) return;
    const race met = pair(race_kind::write_and_atomic, at, write, own, found);
    const bool is_certain = is_shared(at.shadow) ? at.made.kind == access_kind::atomic_update
                                                 : has_changed && is_sum(own.how());
    if (is_certain && found == order::none) diagnose_in_kernel(unordered(met, own));
    if (has_changed && own.how() != manner::swap) add(met);
}

// What an atomic replaces may still race with what comes later: a plain write with other atomics,
// and another thread's atomic with this thread's read.
void race_checker::replace_by_atomic(const element& at, stamp own) {
    const stamp replaced = std::exchange(at.write, own);
    if (at.read && !is_replaced(at.read.how())) {
        const order found = order_.of(at.read);
        if (found != order::ordered) add(pair(race_kind::read_and_atomic, at, at.read, own, found));
    }
    if (replaced && replaced.how() == manner::plain) {
        at.read = replaced.as(manner::replaced_write);
    } else if (is_atomic(replaced.how()) && !this_turn.plainly_follows(replaced) &&
               this_turn.plainly_follows(at.read) &&
               (at.read.how() != manner::replaced_write || is_shared(at.shadow))) {
        at.read = replaced.as(manner::replaced_atomic);
    }
}

race race_checker::pair(race_kind kind, const element& at, stamp one, stamp other,
                        order found) const {
    const std::uint64_t one_block = order_.block_number_of(one);
    const std::uint64_t other_block = order_.block_number_of(other);
    const bool is_in_one_block = one_block == other_block;
    return {.kind = kind,
            .memory = at.shadow.where->owner,
            .one = one,
            .other = other,
            .one_block = one_block,
            .other_block = other_block,
            .address = at.made.address,
            .is_unfenced = found == order::unfenced,
            .is_in_one_warp = is_in_one_block && one.warp() == other.warp(),
            .is_in_one_block = is_in_one_block,
            .is_other_later = order_.is_own(other)};
}

void race_checker::add(const race& found) {
    // Polling an atomic is what a volatile pointer is for.
    if (found.kind == race_kind::read_and_atomic && found.is_volatile()) return;
    const auto known =
        std::ranges::find_if(races_, [&](const race& each) { return each.is_like(found); });
    if (known == races_.end()) {
        if (races_.size() < max_races) races_.push_back(found);
        return;
    }
    known->is_unfenced &= found.is_unfenced;
    known->is_in_one_warp &= found.is_in_one_warp;
    known->has_effect |= found.has_effect;
    known->is_in_one_block |= found.is_in_one_block;
    known->has_many_elements |= found.address != known->address;
}

void race_checker::add_once_written(const race& found, const access& made) {
    if (!doubtful_write_) {
        const auto* const bytes = reinterpret_cast<const std::byte*>(made.address);
        doubtful_write_ = made;
        old_bytes_.assign(bytes, bytes + made.size_bytes);
    }
    doubtful_races_.push_back(found);
}

void race_checker::settle_write() {
    if (!doubtful_write_) return;
    const mode_scope unwatched(mode::simulator);
    const access made = *std::exchange(doubtful_write_, std::nullopt);
    const bool has_effect =
        std::memcmp(old_bytes_.data(), reinterpret_cast<void*>(made.address), made.size_bytes) != 0;
    for (race& each : doubtful_races_) {
        each.has_effect = has_effect;
        if (has_effect || matters_without_effect(each)) add(each);
    }
    doubtful_races_.clear();
}

}  // namespace sim
