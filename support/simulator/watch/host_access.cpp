// What host code may do with CUDA's memory, and the faults that it takes.

#include <ranges>

#include "simulator/machine/diagnosis.hpp"
#include "simulator/machine/operation.hpp"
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
void check_attachment(const allocation& memory, const access& made) {
    const machine& computer = the_machine();
    if (memory.kind != memory_kind::managed || computer.settings.platform.has_concurrent_access()) {
        return;
    }
    for (const auto& [id, each] : computer.timeline.streams) {
        const bool may_use =
            memory.attachment == cudaMemAttachGlobal || memory.attached_stream == id;
        if (!may_use || !each.last_kernel || computer.timeline.host.has_seen(*each.last_kernel)) {
            continue;
        }
        diagnose(
            {"no_concurrent_access",
             here(),
             {text(who, " ", describe(made, memory), " while the ", each.last_kernel->description,
                   " from ", where(each.last_kernel->site), " may be running."),
              text("On ", computer.settings.platform.name, ", concurrentManagedAccess is 0, ",
                   "so that crashes even if the kernel never uses it."),
              describe(memory)},
             "wait for the kernel first, or attach this memory to an idle stream or to the "
             "host with cudaStreamAttachMemAsync."});
    }
}

void check_order(page& used, const access& made) {
    vector_clock& host = the_machine().timeline.host;
    std::erase_if(used.pending,
                  [&](const auto& earlier) { return host.has_seen(*earlier->owner); });
    // The latest first, since that is the one to wait for.
    for (const std::unique_ptr<footprint>& earlier : used.pending | std::views::reverse) {
        const std::optional<clash> found = find_clash(*earlier, made);
        if (!found) continue;
        if (!is_atomic(made.kind) || earlier->written.contains(found->offset_in_page)) {
            diagnose_clash(*earlier, *found, who, here(), true);
        }
        // Polling a flag that the kernel sets atomically is one way of waiting for it.
        if (made.kind == access_kind::atomic_read) host.see(*earlier->owner);
    }
}

void take_fault(const allocation& memory, const access& made) {
    machine& computer = the_machine();
    if (!computer.pager.would_fault(paging::cpu, memory, made.address, is_write(made.kind))) return;
    // Creating a page takes it from nobody.
    const std::uint64_t page_number = computer.pager.pages_of(memory, made.address, 1).first;
    if (computer.pager.state(page_number).holders != 0) note_host_fault(memory);
    paging_bill bill = {0, here(), computer.timeline.host.time_ns};
    computer.pager.fault(paging::cpu, memory, made.address, is_write(made.kind), bill);
    computer.timeline.host.time_ns += bill.cost_ns;
}

void check_stray(const access& made) {
    const allocation* memory = address_space::find_around(made.address);
    // Beside a variable or registered memory lies the host's own data.
    if (memory != nullptr && memory->has_own_mapping()) {
        diagnose(stray_access(who, made, *memory, here()));
    }
}

void check_in_page(access made) {
    page* used = address_space::find(made.address);
    if (used == nullptr) return check_stray(made);
    const allocation& memory = *used->owner;
    check_side(memory, made);
    if (!used->holds(made.address, made.size_bytes)) {
        check_stray({used->end, made.address + made.size_bytes - used->end, made.kind});
        made.size_bytes = used->end - made.address;
    }
    check_order(*used, made);
    check_attachment(memory, made);
    take_fault(memory, made);

    const bool writes = is_write(made.kind);
    std::uint64_t& counted_epoch = writes ? used->counted_write_epoch : used->counted_read_epoch;
    if (std::exchange(counted_epoch, host_epoch) != host_epoch && memory.id != 0) {
        the_machine().recorder.add(trace::usage{0, memory.id, !writes, writes});
    }
    if (used->pending.empty()) {
        (writes ? used->host_write_epoch : used->host_read_epoch) = host_epoch.load();
    }
}

// Spares the lock for ordinary data that shares a page with a variable, and for a page that has
// been checked since the last CUDA call.
bool needs_check(const access& made) {
    for (const page* each = address_space::first_at(made.address); each; each = each->next) {
        if (each->holds(made.address, made.size_bytes)) {
            return (is_write(made.kind) ? each->host_write_epoch : each->host_read_epoch) !=
                   host_epoch;
        }
        const bool overlaps =
            made.address < each->end && each->begin < made.address + made.size_bytes;
        if (overlaps || each->owner->has_own_mapping()) return true;
    }
    return false;
}

}  // namespace

void check_host_access(const access& made) {
    address_space::for_each_part(made, [](const access& part) {
        if (!needs_check(part)) return;
        const machine_access locked;
        check_in_page(part);
    });
}

void check_host_access_locked(const access& made) {
    address_space::for_each_part(made, [](const access& part) {
        if (needs_check(part)) check_in_page(part);
    });
}

}  // namespace sim
