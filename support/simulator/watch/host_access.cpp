// What host code may do with CUDA's memory, and the faults that it takes.

#include <ranges>

#include "simulator/executor/backlog.hpp"
#include "simulator/machine/diagnosis.hpp"
#include "simulator/machine/host_threads.hpp"
#include "simulator/machine/operation.hpp"
#include "simulator/machine/scribe.hpp"
#include "simulator/watch/early_reads.hpp"
#include "simulator/watch/watch.hpp"

namespace sim {
namespace {

constexpr const char* who = "Host code";

site_id here() {
    return the_machine().sites.here();
}

void check_side(const allocation& memory, const access& made) {
    if (!memory.is_on_device() && memory.kind != memory_kind::shared) return;
    if (is_read_only(made.address)) return;  // nvcc gives the host its own copy of a constant
    const bool is_variable = memory.made_by == allocator::declaration;
    diagnose({"host_uses_device_memory",
              here(),
              {text(who, " ", describe(made, memory), "."), describe(memory)},
              is_variable
                  ? "use cudaMemcpyToSymbol and cudaMemcpyFromSymbol, or make it __managed__."
                  : "copy it with cudaMemcpy, or allocate it with cudaMallocManaged."});
}

// Without concurrent access, any kernel that may use the memory shuts the host out of all of it.
void check_attachment(const allocation& memory, const access& made, const vector_clock& seen) {
    const machine& computer = the_machine();
    if (memory.kind != memory_kind::managed || computer.settings.platform.has_concurrent_access()) {
        return;
    }
    for (const auto& [id, each] : computer.timeline.streams) {
        const bool may_use =
            memory.attachment == cudaMemAttachGlobal || memory.attached_stream == id;
        if (!may_use || !each.last_kernel || seen.has_seen(*each.last_kernel)) continue;
        mistake found = {
            "no_concurrent_access",
            here(),
            {text(who, " ", describe(made, memory), " while the ", each.last_kernel->description,
                  " from ", where(each.last_kernel->site), " may be running."),
             no_concurrent_access_fact(), describe(memory)},
            "wait for the kernel first, or attach this memory to an idle stream or to the "
            "host with cudaStreamAttachMemAsync."};
        explain_why_unfinished(*each.last_kernel, found);
        diagnose(found);
    }
}

// Returns true if this thread has waited for all work in the page. `seen` is its clock.
bool check_order(page& used, const access& made, vector_clock& seen) {
    drop_awaited(used);
    bool has_seen_all = true;
    // The latest first, since that is the one to wait for.
    for (const std::unique_ptr<footprint>& earlier : used.pending | std::views::reverse) {
        if (seen.has_seen(*earlier->owner)) continue;
        has_seen_all = false;
        const std::optional<clash> found = find_clash(*earlier, made);
        if (!found) continue;
        if (made.kind == access_kind::write || earlier->written.contains(found->offset_in_page)) {
            early_reads::judge();  // later work, which this has met already, is the better one to
                                   // name
            diagnose_clash(*earlier, *found, who, here(), true);
        }
        // What is left meets the kernel's atomics, or is an atomic that meets its reads.
        if (made.kind == access_kind::read && !early_reads::is_habitual(made.address)) {
            early_reads::suspect(made.address, missing_wait(*earlier, *found, who, here(), true));
        } else if (made.kind == access_kind::atomic_read) {
            // Polling a flag that the kernel sets atomically is one way of waiting for it.
            seen.see(*earlier->owner);
            host_threads::learn(seen);
        }
    }
    return has_seen_all;
}

// Only the accesses that are checked in full come here: about one a page for each CUDA call.
void keep_for_other_threads(const allocation& memory, const access& made) {
    constexpr std::size_t max_kept_count = 256;
    machine& computer = the_machine();
    std::deque<host_use>& uses = computer.host_uses;
    if (is_atomic(made.kind)) {
        // A kernel may wait for this flag, and so be in order with all that came before it.
        if (is_write(made.kind)) uses.clear();
        return;
    }
    if (uses.size() == max_kept_count) uses.pop_front();
    uses.push_back({host_threads::new_step(here()), made, memory.serial,
                    memory.kind == memory_kind::managed &&
                        memory.attachment == cudaMemAttachGlobal &&
                        !computer.settings.platform.has_concurrent_access()});
}

// A page's own epochs speak for every thread. While there are several, each has these instead.
struct checked_page {
    const page* place = nullptr;
    std::uint64_t epoch = 0;

    bool operator==(const checked_page&) const = default;
};

checked_page& own_check_of(const access& made) {
    static constinit thread_local std::array<std::array<checked_page, 251>, 2> recent = {};
    auto& of_kind = recent[is_write(made.kind)];
    return of_kind[made.address / page_bytes % of_kind.size()];
}

void take_fault(const allocation& memory, const access& made) {
    machine& computer = the_machine();
    if (memory.model_address == 0) return;
    const std::uint64_t now_ns = host_threads::now_ns();
    if (!computer.pager.would_fault(paging::cpu, memory, made.address, is_write(made.kind), now_ns))
        return;
    // Creating a page takes it from nobody.
    const std::uint64_t page_number = computer.pager.pages_of(memory, made.address, 1).first;
    if (computer.pager.state(page_number).holders != 0) note_host_fault(memory);
    paging_bill bill = {0, here(), now_ns};
    computer.pager.fault(paging::cpu, memory, made.address, is_write(made.kind), bill);
    host_threads::spend(bill.cost_ns);
    scribe::skip_time();
}

void check_stray(const access& made) {
    const allocation* memory = address_space::find_around(made.address);
    // Beside a variable or registered memory lies the host's own data.
    if (memory != nullptr && memory->has_own_mapping()) {
        diagnose(stray_access(who, made, *memory, here()));
    }
}

void check_host_page(access made) {
    page* used = address_space::find(made.address);
    if (used == nullptr) return check_stray(made);
    const allocation& memory = *used->owner;
    check_side(memory, made);
    if (!used->holds(made.address, made.size_bytes)) {
        check_stray({used->end, made.address + made.size_bytes - used->end, made.kind});
        made.size_bytes = used->end - made.address;
    }
    if (made.kind == access_kind::atomic_update) early_reads::excuse(made.address);
    vector_clock seen = host_threads::clock();
    const bool has_seen_all = check_order(*used, made, seen);
    check_attachment(memory, made, seen);

    const bool writes = is_write(made.kind);
    if (writes && used->counted_write_epoch == 0 && memory.made_by == allocator::cuda_malloc_host)
        host_threads::spend(static_cast<std::uint64_t>(the_machine().costs.new_pinned_page_ns));
    std::uint64_t& counted_epoch = writes ? used->counted_write_epoch : used->counted_read_epoch;
    if (std::exchange(counted_epoch, host_epoch) != host_epoch && memory.id != 0) {
        the_machine().recorder.add(trace::usage{0, memory.id, !writes, writes});
        if (scribe::follows(memory)) {
            scribe::write(script::touched{
                memory.id, the_machine().pager.pages_of(memory, made.address, 1).first, writes});
        }
    }
    take_fault(memory, made);
    if (!host_threads::is_alone()) {
        keep_for_other_threads(memory, made);
        if (has_seen_all) own_check_of(made) = {used, host_epoch};
    } else if (has_seen_all) {
        (writes ? used->host_write_epoch : used->host_read_epoch) = host_epoch.load();
    }
}

// Spares the lock for ordinary data that shares a page with a variable, and for a page that has
// been checked since the last CUDA call.
bool needs_check(const access& made) {
    for (const page* each = address_space::first_at(made.address); each; each = each->next) {
        if (each->holds(made.address, made.size_bytes)) {
            if (is_atomic(made.kind) && is_write(made.kind) && host_threads::are_told_apart)
                return true;
            const auto& epoch =
                is_write(made.kind) ? each->host_write_epoch : each->host_read_epoch;
            return epoch != host_epoch && own_check_of(made) != checked_page{each, host_epoch};
        }
        const bool overlaps =
            made.address < each->end && each->begin < made.address + made.size_bytes;
        if (overlaps || each->owner->has_own_mapping()) return true;
    }
    return false;
}

}  // namespace

void check_host_access(const access& made) {
    if (backlog::has_jobs) backlog::note_host_access(made);
    address_space::for_each_part(made, [](const access& part) {
        if (!needs_check(part)) return;
        const machine_access locked;
        check_host_page(part);
    });
    // Whatever its memory order, since a fence may go with it. A volatile flag counts too.
    if (is_atomic(made.kind) && host_threads::are_told_apart) {
        if (is_write(made.kind)) host_threads::release(made.address);
        if (made.kind != access_kind::atomic_write) host_threads::acquire_soon(made.address);
    }
}

void check_host_access_locked(const access& made) {
    address_space::for_each_part(made, [](const access& part) {
        if (needs_check(part)) check_host_page(part);
    });
}

}  // namespace sim
