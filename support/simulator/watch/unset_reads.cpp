// Reads of memory that nothing has set. The value may go unused, so each gets only a note.

#include <algorithm>

#include "simulator/executor/checks.hpp"
#include "simulator/executor/kernel.hpp"
#include "simulator/executor/shared_memory.hpp"
#include "simulator/machine/set_bytes.hpp"
#include "simulator/watch/watch.hpp"

namespace sim {
namespace {

// A structure's padding is shorter than this, which is the largest usual alignment.
constexpr std::uint64_t padded_unit_bytes = 16;

// A hole that has set bytes just before it, and just after it too unless it is like an earlier one.
// That tells it from the end of an array that was filled one element short.
bool is_like_padding(const access& read, allocation& memory) {
    const std::uintptr_t unit = read.address / padded_unit_bytes * padded_unit_bytes;
    if (unit == read.address || !has_set_byte({unit, read.address - unit, read.kind})) return false;
    const std::uintptr_t end = std::min(unit + padded_unit_bytes + 1, memory.end());
    memory.has_padding |= has_set_byte({read.address, end - read.address, read.kind});
    return memory.has_padding;
}

// A loop that copies whole structures, word by word, reads what is set with the same instruction.
bool is_copying_padding(const access& read, const page& place) {
    if (!is_like_padding(read, *place.owner)) return false;
    const page_shadow& shadow = *place.shadow;
    return !shadow.has_reads() || shadow.reads[shadow.index_of(read.address - 1)].code_key() ==
                                      stamp().with(read.code).code_key();
}

bool has_written_shared(const access& read) {
    bool has_written = false;
    address_space::for_each_part(read, [&](const access& part) {
        const page_shadow& shadow = *address_space::find(part.address)->shadow;
        shadow.for_each(part, [&](std::uintptr_t, std::size_t index) {
            has_written |= bool(shadow.writes[index]);
        });
    });
    // Code that simcc did not compile writes unseen.
    return has_written || !shared_memory::is_garbage(read);
}

mistake unset_in_kernel(const access& read, const allocation& memory, const char* rest,
                        const char* advice) {
    access plain = read;
    plain.kind = access_kind::read;
    return {"unset_read",
            the_machine().sites.at(read.code, running.launch->site),
            {text(current_thread_name(), " ", describe(plain, memory), rest), describe(memory)},
            advice};
}

}  // namespace

void check_kernel_read(const access& read) {
    const page* const place = address_space::find(read.address);
    if (place == nullptr) return;
    allocation& memory = *place->owner;
    if (memory.kind == memory_kind::shared) {
        std::optional<mistake>& held = running.checks->unset_read;
        if (held || has_written_shared(read)) return;
        held = unset_in_kernel(read, memory, ", shared memory that its block had not set.",
                               "set it first. Each block finds whatever an earlier one left.");
    } else if (!has_set_byte(read) && !is_copying_padding(read, *place) &&
               is_first_unset_read(memory)) {
        for (page_shadow* each : running.checks->shadows.all()) {
            if (each->where->owner == &memory) each->set_words = nullptr;
        }
        note_in_kernel(unset_in_kernel(read, memory, ", which nothing has set.", unset_advice));
    }
}

void track_host_access(const access& made) {
    if (made.kind != access_kind::write && made.kind != access_kind::atomic_write &&
        !has_set_byte(made)) {
        const machine_access locked;
        allocation& memory = *address_space::find(made.address)->owner;
        const bool is_padding = made.size_bytes == 1 && is_like_padding(made, memory);
        if (!has_set_byte(made) && !is_padding && is_first_unset_read(memory)) {
            note({"unset_read",
                  the_machine().sites.here(),
                  {text("Host code ",
                        describe({made.address, made.size_bytes, access_kind::read}, memory),
                        ", which nothing has set."),
                   describe(memory)},
                  unset_advice});
        }
    }
    if (!is_write(made.kind)) return;
    address_space::for_each_part(made, [](const access& part) {
        if (page* const place = address_space::find(part.address)) mark_set(*place, part);
    });
}

}  // namespace sim
