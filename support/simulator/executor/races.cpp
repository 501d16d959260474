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

}  // namespace

void race_checker::check(const page_shadow& shadow, const access& made) {
    settle_write();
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
    if (found != order::ordered) {
        const race met =
            pair(is_atomic(at.write.how()) ? race_kind::read_and_atomic : race_kind::read_and_write,
                 at, own, at.write, found);
        const bool is_plain = met.kind == race_kind::read_and_write && !met.is_volatile();
        if (is_shared(at.shadow) && is_plain && found == order::none) {
            if (!early_read_) early_read_ = met;
        } else if (!is_unchanged(at.shadow, at.address)) {
            add(met);
        }
    }

    if (at.made.is_volatile || at.write.how() != manner::plain) order_.acquire(at.write.time());
    // With a race known already, all that matters is whether this thread writes the value back.
    if (found != order::ordered || order_.of(at.read) == order::ordered) at.read = own;
}

void race_checker::check_write(const element& at, stamp own) {
    if (at.write.how() == manner::swap) relinked_.insert(at.shadow.where->owner);
    if (const order found = order_.of(at.write); found != order::ordered) {
        check_overwrite(at, own, found);
    }
    if (const order found = order_.of(at.read);
        found != order::ordered && at.read.how() != manner::replaced_write) {
        const race met = pair(race_kind::read_and_write, at, at.read, own, found);
        if (is_shared(at.shadow) && !met.is_volatile() && found == order::none) {
            diagnose_in_kernel(unordered(met, own));
        }
        // Lanes that keep step all read the same and so write the same, even as they lose updates.
        at.made.is_volatile ? add(met) : add_if_value_changes(met, at.made);
    }
    at.write = own;
}

void race_checker::check_overwrite(const element& at, stamp own, order overwritten) {
    const bool has_read = order_.is_own(at.read) && !(at.read < this_turn.barrier);
    if (has_read && overwritten == order::none) {
        const race met = pair(race_kind::lost_update, at, at.read, at.write, overwritten);
        if (at.made.is_volatile || has_swaps(*met.memory))
            return add_if_value_changes(met, at.made);
        mistake found = forgotten_atomic(met);
        found.site = current_device_site();
        diagnose_in_kernel(found);
    }
    // A volatile write is an atomic store, and a plain one may open a lock.
    if (at.made.is_volatile || at.write.how() == manner::as_volatile ||
        at.write.how() == manner::swap)
        return;
    if (at.write.how() == manner::plain) {
        if (!has_read)
            add_if_value_changes(pair(race_kind::two_writes, at, own, at.write, overwritten),
                                 at.made);
        return;
    }
    const race met = pair(race_kind::write_and_atomic, at, own, at.write, overwritten);
    if (overwritten == order::none && (is_shared(at.shadow) || is_sum(at.write.how()))) {
        diagnose_in_kernel(unordered(met, own));
    }
    add_if_value_changes(met, at.made);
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
        const stamp plain_write = at.write.how() == manner::plain           ? at.write
                                  : at.read.how() == manner::replaced_write ? at.read
                                                                            : stamp();
        if (const order found = order_.of(plain_write); found != order::ordered) {
            const race met = pair(race_kind::write_and_atomic, at, plain_write, own, found);
            const bool is_certain = is_shared(shadow) ? made.kind == access_kind::atomic_update
                                                      : has_changed && is_sum(how);
            if (is_certain && found == order::none) diagnose_in_kernel(unordered(met, own));
            if (has_changed && how != manner::swap) add(met);
        }
        order_.acquire(at.write.time());
        if (!has_changed || !shadow.has_writes()) return;
        if (const order found = order_.of(at.read);
            found != order::ordered && at.read.how() != manner::replaced_write) {
            add(pair(race_kind::read_and_atomic, at, at.read, own, found));
        }
        if (at.write && at.write.how() == manner::plain)
            at.read = at.write.with(nullptr, manner::replaced_write);
        at.write = own;
    });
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
            .is_in_one_block = is_in_one_block};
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
    known->is_in_one_block |= found.is_in_one_block;
    known->has_many_elements |= found.address != known->address;
}

void race_checker::add_if_value_changes(const race& found, const access& made) {
    if (!doubtful_write_) {
        const auto* const bytes = reinterpret_cast<const std::byte*>(made.address);
        doubtful_write_ = made;
        old_bytes_.assign(bytes, bytes + made.size_bytes);
    }
    doubtful_races_.push_back(found);
}

void race_checker::settle_write() {
    if (!doubtful_write_) return;
    const access made = *std::exchange(doubtful_write_, std::nullopt);
    if (std::memcmp(old_bytes_.data(), reinterpret_cast<void*>(made.address), made.size_bytes) !=
        0) {
        for (const race& each : doubtful_races_) add(each);
    }
    doubtful_races_.clear();
}

void race_checker::settle() {
    const mode_scope unwatched(mode::simulator);
    settle_write();
    if (early_read_) diagnose_in_kernel(unordered(*early_read_, early_read_->one));
}

}  // namespace sim
