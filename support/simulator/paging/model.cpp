#include "simulator/paging/model.hpp"

#include <algorithm>
#include <utility>

namespace sim::paging {
namespace {

template <typename Visit>
void for_each_processor(processor_set processors, Visit visit) {
    for (; processors != 0; processors &= processors - 1) visit(first_of(processors));
}

// Where a fault by `processor` puts a page. The first rule that applies decides.
int destination_of(const page_state& page, int processor) {
    if (page.read_mostly || page.preferred == processor) return processor;
    if (page.holders != 0) {
        const int holder = first_of(page.holders);
        if (holder == processor) return processor;
        if ((page.accessed_by & only(processor)) && can_map(processor, holder)) return holder;
    }
    if (page.preferred != nowhere && can_map(processor, page.preferred)) return page.preferred;
    return processor;
}

// The driver brings nothing along to a place that the program has advised against.
bool may_bring_along(const page_state& page, int processor, int destination) {
    return destination_of(page, processor) == destination &&
           (page.read_mostly || page.preferred == nowhere || page.preferred == destination);
}

}  // namespace

page_range density_prefetch(std::bitset<pages_per_block> present, std::uint64_t page_count,
                            std::uint64_t faulted) {
    const auto around_fault = [&](std::uint64_t size) {
        const std::uint64_t first = faulted / size * size;
        return page_range{first, std::min(size, page_count - first)};
    };
    page_range chosen = around_fault(pages_per_region);
    for (std::uint64_t page = chosen.first; page < chosen.end(); ++page) present.set(page);

    for (std::uint64_t size = 2 * pages_per_region; size <= pages_per_block; size *= 2) {
        const page_range range = around_fault(size);
        const auto inside = present >> range.first << (pages_per_block - range.count);
        if (inside.count() * 100 > range.count * 51) chosen = range;
    }
    return chosen;
}

// --- Which pages exist ---

void model::add(page_range pages) {
    for (std::uint64_t first = pages.first; first < pages.end(); first += pages_per_block) {
        const std::uint64_t count = std::min(pages_per_block, pages.end() - first);
        blocks_[first / pages_per_block].pages.resize(count);
    }
}

void model::remove(page_range pages) {
    discard(pages);
    for (std::uint64_t first = pages.first; first < pages.end(); first += pages_per_block) {
        blocks_.erase(first / pages_per_block);
    }
}

void model::discard(page_range pages) {
    for (std::uint64_t page = pages.first; page < pages.end(); ++page) {
        set_holders(page, 0);
        at(page) = {};
    }
}

page_state& model::at(std::uint64_t page) {
    return blocks_.at(page / pages_per_block).pages.at(page % pages_per_block);
}

const page_state& model::state(std::uint64_t page) const {
    return blocks_.at(page / pages_per_block).pages.at(page % pages_per_block);
}

// --- Faults ---

bool model::access(int processor, std::uint64_t page, bool is_write) {
    const page_state& faulted = at(page);
    if ((is_write ? faulted.writers : faulted.readers) & only(processor)) return false;

    const int destination = destination_of(faulted, processor);
    const page_range others = pages_to_bring(processor, page, destination);

    // The faulted page travels alone, so that its thread can go on sooner.
    end_transfers();
    serve(processor, page, destination, is_write);
    end_transfers();
    for (std::uint64_t other = others.first; other < others.end(); ++other) {
        const page_state& candidate = at(other);
        if (!(candidate.readers & only(processor)) &&
            may_bring_along(candidate, processor, destination)) {
            serve(processor, other, destination, false);
        }
    }
    return true;
}

page_range model::pages_to_bring(int processor, std::uint64_t page, int destination) {
    const std::vector<page_state>& pages = blocks_.at(page / pages_per_block).pages;
    const std::uint64_t index = page % pages_per_block;

    std::bitset<pages_per_block> present;
    processor_set any_holder = 0;
    for (std::size_t i = 0; i < pages.size(); ++i) {
        present[i] = (pages[i].holders & only(destination)) != 0;
        any_holder |= pages[i].holders;
    }
    const bool is_first_touch_at_home = any_holder == 0 && pages[index].preferred == processor;
    page_range chosen = is_first_touch_at_home ? page_range{0, pages.size()}
                                               : density_prefetch(present, pages.size(), index);
    chosen.first += page - index;
    return chosen;
}

void model::serve(int processor, std::uint64_t page, int destination, bool is_write) {
    page_state& served = at(page);
    place(page, destination, served.read_mostly && !is_write, cause::fault);
    map(page, processor, cause::fault);
    if (is_write) served.writers |= only(processor);
}

// --- Moving and mapping one page ---

void model::place(std::uint64_t page, int destination, bool keep_copies, cause why) {
    page_state& placed = at(page);
    const processor_set before = placed.holders;
    const processor_set after = only(destination) | (keep_copies ? before : 0);
    if (after == before) return;

    // This comes first, so that any eviction is logged before the transfer that needed it.
    set_holders(page, after);

    processor_set dropped = before & ~after;
    if (before == 0) {
        log(why, effect::populate, destination, destination, page);
    } else if (!(before & only(destination))) {
        const int source = first_of(before);
        log(why, keep_copies ? effect::duplicate : effect::migrate, source, destination, page);
        dropped &= ~only(source);
    }
    for_each_processor(
        dropped, [&](int holder) { log(why, effect::invalidate, holder, destination, page); });

    placed.readers = after;
    placed.writers = placed.read_mostly ? 0 : after;
    map_accessed_by(page, why);
}

void model::map(std::uint64_t page, int user, cause why) {
    page_state& mapped = at(page);
    if (mapped.readers & only(user)) return;
    log(why, effect::map, first_of(mapped.holders), user, page);
    mapped.readers |= only(user);
    mapped.writers |= only(user);
}

void model::map_accessed_by(std::uint64_t page, cause why) {
    const page_state& mapped = at(page);
    if (mapped.read_mostly || mapped.holders == 0) return;
    for_each_processor(mapped.accessed_by, [&](int user) {
        // A processor that is the preferred location wants the page itself, not a mapping.
        if (user != mapped.preferred && can_map(user, first_of(mapped.holders))) {
            map(page, user, why);
        }
    });
}

// --- Hints ---

void model::prefetch(page_range pages, int destination, cause why) {
    end_transfers();
    for (std::uint64_t page = pages.first; page < pages.end(); ++page) {
        if (page % pages_per_block == 0) end_transfers();
        page_state& moved = at(page);
        place(page, destination, moved.read_mostly, why);
        if (why == cause::prefetch) moved.last_prefetch = destination;
    }
}

void model::advise(page_range pages, trace::hint_kind advice, int processor) {
    end_transfers();
    for (std::uint64_t page = pages.first; page < pages.end(); ++page) {
        if (page % pages_per_block == 0) end_transfers();
        advise_page(page, advice, processor);
        map_accessed_by(page, cause::advice);
    }
}

void model::advise_page(std::uint64_t page, trace::hint_kind advice, int processor) {
    using enum trace::hint_kind;
    page_state& advised = at(page);
    if (advice == set_read_mostly && !advised.read_mostly) {
        advised.read_mostly = true;
        advised.readers = advised.holders;
        advised.writers = 0;
    } else if (advice == unset_read_mostly) {
        advised.read_mostly = false;
        if (advised.holders == 0) return;
        const bool is_at_home =
            advised.preferred != nowhere && (advised.holders & only(advised.preferred));
        const int survivor = is_at_home ? advised.preferred : first_of(advised.holders);
        place(page, survivor, false, cause::advice);
        advised.writers |= only(survivor);
    } else if (advice == set_preferred_location) {
        advised.preferred = processor;
        if (advised.holders & only(processor)) return;
        advised.readers &= ~only(processor);
        advised.writers &= ~only(processor);
    } else if (advice == unset_preferred_location) {
        advised.preferred = nowhere;
    } else if (advice == set_accessed_by) {
        advised.accessed_by |= only(processor);
    } else if (advice == unset_accessed_by) {
        advised.accessed_by &= ~only(processor);
    }
}

// --- Room on the devices ---

void model::set_capacity(int device, std::uint64_t block_count) {
    devices_.at(device).capacity_blocks = std::max<std::uint64_t>(block_count, 1);
    make_room(device, 0);
}

// Only arriving pages make a block young again. Use does not, since the driver never sees a hit.
void model::set_holders(std::uint64_t page, processor_set holders) {
    const std::uint64_t number = page / pages_per_block;
    block& home = blocks_.at(number);
    const processor_set before = std::exchange(at(page).holders, holders);

    for_each_processor(before & ~holders & ~only(cpu), [&](int gpu) {
        if (--home.held_count[gpu] == 0) devices_[gpu].by_age.erase(home.age[gpu]);
    });
    for_each_processor(holders & ~before & ~only(cpu), [&](int gpu) {
        block_list& by_age = devices_[gpu].by_age;
        if (home.held_count[gpu]++ == 0) {
            make_room(gpu, 1);
            home.age[gpu] = by_age.insert(by_age.end(), number);
        } else {
            by_age.splice(by_age.end(), by_age, home.age[gpu]);
        }
    });
}

void model::make_room(int gpu, std::uint64_t block_count) {
    const device& crowded = devices_[gpu];
    while (crowded.by_age.size() + block_count > crowded.capacity_blocks) {
        const std::uint64_t first = crowded.by_age.front() * pages_per_block;
        const std::uint64_t end = first + blocks_.at(crowded.by_age.front()).pages.size();
        end_transfers();
        for (std::uint64_t page = first; page < end; ++page) {
            page_state& victim = at(page);
            if (victim.holders == only(gpu)) {
                place(page, cpu, false, cause::eviction);
            } else if (victim.holders & only(gpu)) {
                set_holders(page, victim.holders & ~only(gpu));
                victim.readers = victim.holders;
                log(cause::eviction, effect::invalidate, gpu, first_of(victim.holders), page);
            }
        }
    }
}

// --- Events ---

void model::log(cause why, effect what, int from, int to, std::uint64_t page) {
    for (std::size_t i = events_.size(); i > first_open_event_; --i) {
        event& open = events_[i - 1];
        if (open.pages.end() == page + 1) break;  // what happens to one page must stay in order
        if (open.pages.end() == page && page % pages_per_block != 0 && open.why == why &&
            open.what == what && open.from == from && open.to == to) {
            ++open.pages.count;
            return;
        }
    }
    events_.push_back({why, what, from, to, {page, 1}});
}

std::vector<event> model::take_events() {
    first_open_event_ = 0;
    return std::exchange(events_, {});
}

}  // namespace sim::paging
