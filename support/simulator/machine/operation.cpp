#include "simulator/machine/operation.hpp"

#include <tuple>

#include "simulator/machine/diagnosis.hpp"
#include "simulator/machine/host_threads.hpp"
#include "simulator/machine/scribe.hpp"
#include "simulator/machine/set_bytes.hpp"
#include "simulator/timing/l2_cache.hpp"

namespace sim {

operation::operation(stream& target, site_id site, std::string description, const char* caveat)
    : machine_(the_machine()), target_(target) {
    do {
        machine_.timeline.prepare(target);
        machine_.let_finish(target.clock);
    } while (!target.clock.has_seen(host_threads::clock()));  // it may have moved on meanwhile

    call_ = machine_.recorder.begin_call(site, target.id);
    work_ = std::make_shared<work>(
        work{call_.id, target.slot, site, std::move(description), caveat, target.part_of});
    bill_ = {call_.id, site, target.clock.time_ns};
    visits_.wants_returns = machine_.pager.may_evict(target.device);
    target.clock.see(*work_);
    ++host_epoch;
}

bool operation::is_in_reach(const allocation& memory) const {
    return memory.kind != memory_kind::device || !memory.has_own_mapping() ||
           machine_.can_reach(target_.device, memory);
}

bool operation::is_attached(const allocation& memory) const {
    return machine_.settings.platform.has_concurrent_access() ||
           memory.attachment == cudaMemAttachGlobal || memory.attached_stream == target_.id;
}

footprint& operation::start_using(page& used, int processor) {
    const allocation& memory = *used.owner;
    if (memory.made_in && !target_.clock.has_seen(*memory.made_in)) {
        diagnose({"missing_wait",
                  work_->site,
                  {text("This ", work_->description, " uses ", name_of(memory),
                        ", which another stream may not have allocated yet."),
                   describe(memory)},
                  "record an event after cudaMallocAsync, and make this stream wait for it."});
    }
    footprint& started = *footprints_.emplace_back(std::make_unique<footprint>());
    started.where = &used;
    started.processor = processor;
    started.owner = work_;
    used.current = &started;
    return started;
}

void operation::use(access made, int processor, bool is_awaited) {
    made.code = this;  // no line of the program, but not null either
    if (!is_write(made.kind)) note_if_unset(made);
    address_space::for_each_part(made, [&](const access& part) {
        page& used = *address_space::find(part.address);
        if (is_write(part.kind)) mark_set(used, part);
        if (processor != paging::cpu) pass_through_l2(processor, used, part.size_bytes);
        const bool is_plain = used.owner->model_address == 0 && !used.owner->made_in;
        if (is_awaited && is_plain && used.pending.empty()) return;
        (used.current != nullptr ? *used.current : start_using(used, processor)).mark(part);
    });
}

// A copy may well take unset bytes along, but not from an allocation that has nothing else.
void operation::note_if_unset(const access& read) const {
    allocation& memory = *address_space::find(read.address)->owner;
    if (has_set_byte(read) || has_set_byte({memory.address, memory.size_bytes, read.kind}) ||
        !is_first_unset_read(memory))
        return;
    note({"unset_read",
          work_->site,
          {text("This ", work_->description, " reads ", name_of(memory),
                ", in which nothing has been set."),
           describe(memory)},
          "check that this is the right array, and that the kernel which is to fill it has run."});
}

operation::traffic operation::settle_accesses(std::optional<launch_pace> kernel) {
    const bool is_kernel = kernel.has_value();
    std::ranges::sort(footprints_, {}, [](const std::unique_ptr<footprint>& used) {
        const allocation& memory = *used->where->owner;
        return std::tuple(memory.model_address, memory.serial, used->where->begin);
    });
    check_other_threads(is_kernel);
    for (const std::unique_ptr<footprint>& used : footprints_) check_order(*used);
    serve_faults(kernel);
    traffic total;
    for (std::unique_ptr<footprint>& used : footprints_) {
        page& place = *used->where;
        const allocation& memory = *place.owner;
        mark_set(*used);
        place.current = nullptr;
        if (memory.is_freed) continue;

        trace::usage usage = {call_.id, memory.id, used->read_by != nullptr,
                              used->written_by != nullptr};
        if (is_kernel) {
            usage.read_bytes = used->read_bytes();
            usage.written_bytes = used->written_bytes();
            const std::uint64_t used_bytes = usage.read_bytes + usage.written_bytes;
            const bool is_remote =
                used->is_remote || machine_.pager.is_always_remote(memory, used->processor);
            usage.remote_bytes = is_remote ? used_bytes : 0;
            (is_remote ? total.remote_bytes : total.local_bytes) += used_bytes;
            machine_.recorder.add(usage);
        }
        leave_pending(std::move(used));
    }
    footprints_.clear();
    return total;
}

void operation::check_order(const footprint& used) const {
    for (const std::unique_ptr<footprint>& earlier : used.where->pending) {
        if (target_.clock.has_seen(*earlier->owner)) continue;
        if (const std::optional<clash> found = find_clash(*earlier, used)) {
            const void* code = found->later_writes ? used.written_by : used.read_by;
            const branching* const shared =
                work_->part_of == earlier->owner->part_of ? work_->part_of.get() : nullptr;
            const mistake told = missing_wait(
                *earlier, *found, text("The ", work_->description, " from ", where(work_->site)),
                machine_.sites.at(code, work_->site), false, shared);
            shared != nullptr && shared->is_note ? note(told) : diagnose(told);
        }
    }
}

// The order in which two host threads happened to run must not decide whether a race is found.
void operation::check_other_threads(bool is_kernel) const {
    if (!host_threads::are_told_apart) return;
    for (const host_use& earlier : machine_.host_uses) {
        const page* place = address_space::find(earlier.made.address);
        if (target_.clock.has_seen(earlier.step) || place == nullptr) continue;
        const allocation& memory = *place->owner;
        if (memory.serial != earlier.allocation_serial) continue;

        const bool is_shut_out =
            is_kernel && earlier.shuts_out_kernels && memory.attachment == cudaMemAttachGlobal;
        const std::optional<clash> found =
            place->current != nullptr ? find_clash(*place->current, earlier.made) : std::nullopt;
        // A read beside the kernel's atomics may be the start of a compare-and-swap loop.
        const bool clashes = found && (is_write(earlier.made.kind) ||
                                       place->current->written.contains(found->offset_in_page));
        if (!clashes && !is_shut_out) continue;
        diagnose({clashes ? "missing_wait" : "no_concurrent_access",
                  earlier.step.site,
                  {text("Host code ", describe(earlier.made, memory), "."),
                   text("Another host thread submits the ", work_->description, " from ",
                        where(work_->site), ", and nothing orders the two."),
                   clashes ? text("That ", found->earlier_writes ? "writes" : "reads",
                                  " the same bytes.")
                           : no_concurrent_access_fact(),
                   describe(memory)},
                  "make one thread wait for the other, with a mutex, a future or join."});
    }
}

void operation::serve_faults(std::optional<launch_pace> kernel) {
    const auto site_of = [&](const footprint& used, bool is_write) {
        return machine_.sites.at(
            is_write || used.read_by == nullptr ? used.written_by : used.read_by, work_->site);
    };
    if (kernel) {
        const std::uint64_t wave_count =
            round_up(kernel->block_count, kernel->blocks_per_wave) / kernel->blocks_per_wave;
        const paging::pace pace = {wave_count, kernel->blocks_per_wave, visits_.steps_per_wave,
                                   kernel->duration_ns};
        const visit_log log = std::move(visits_);
        machine_.pager.serve_launch(target_.device, log, pace, site_of, bill_);
        if (scribe::is_on) scribe::write_uses(footprints_, log);
        return scribe::write_untimed(script::paced{pace});
    }
    if (scribe::is_on) scribe::write_uses(footprints_, {});
    for (const std::unique_ptr<footprint>& used : footprints_) {
        const page& place = *used->where;
        const bool is_write = used->written_by != nullptr;
        if (place.owner->is_freed ||
            !machine_.pager.would_fault(used->processor, *place.owner, place.begin, is_write,
                                        bill_.now_ns())) {
            continue;
        }
        bill_.site = site_of(*used, is_write);
        machine_.pager.fault(used->processor, *place.owner, place.begin, is_write, bill_);
    }
}

void operation::leave_pending(std::unique_ptr<footprint> used) const {
    drop_awaited(*used->where);
    auto& pending = used->where->pending;
    std::erase_if(pending, [&](const std::unique_ptr<footprint>& earlier) {
        return target_.clock.has_seen(*earlier->owner) && earlier->hand_over_to(*used);
    });
    pending.push_back(std::move(used));
}

trace::call operation::finish(engine needed, std::uint64_t duration_ns, double share) {
    scribe::write(script::worked{target_.id, target_.device, needed, duration_ns, share});
    call_.start_ns = machine_.timeline.occupy(target_, needed, duration_ns + bill_.cost_ns, share);
    call_.end_ns = target_.clock.time_ns;
    return call_;
}

void drop_awaited(page& used) {
    // A thread that never waits would have every footprint kept for it.
    constexpr std::size_t max_kept_count = 16;
    if (used.pending.empty()) return;
    const bool is_crowded = used.pending.size() > max_kept_count;
    if (!is_crowded && !host_threads::is_alone()) return;
    const vector_clock seen = is_crowded ? the_machine().timeline.host : host_threads::clock();
    vector_clock dropped;
    std::erase_if(used.pending, [&](const std::unique_ptr<footprint>& earlier) {
        if (is_crowded && seen.has_seen(*earlier->owner)) dropped.see(*earlier->owner);
        return seen.has_seen(*earlier->owner);
    });
    if (is_crowded) host_threads::tell_all(dropped);
}

mistake missing_wait(const footprint& earlier, const clash& found, const std::string& who,
                     site_id site, bool is_host, const branching* shared) {
    const allocation& memory = *earlier.where->owner;
    const std::uintptr_t page_start = earlier.where->begin / page_bytes * page_bytes;
    const work& other = *earlier.owner;
    const void* code = found.earlier_writes ? earlier.written_by : earlier.read_by;
    const site_id other_site = the_machine().sites.at(code, other.site);
    mistake explained = {
        "missing_wait",
        site,
        {text(who, found.later_writes ? " writes byte " : " reads byte ",
              page_start + found.offset_in_page - memory.address, " of ", name_of(memory), "."),
         text("The ", other.description, " from ", where(other.site),
              found.earlier_writes ? " writes it" : " reads it",
              other_site != other.site ? " at " + where(other_site) : "",
              shared     ? shared->relation
              : !is_host ? ", in another stream, and nothing orders the two."
              : the_machine().timeline.host.has_seen(other)
                  ? ", and this host thread has not waited for that."
                  : ", and nothing has waited for that."),
         describe(memory)},
        shared    ? shared->advice
        : is_host ? "wait first, with cudaStreamSynchronize or cudaDeviceSynchronize."
                  : "put both in one stream, or join the streams with cudaEventRecord and "
                    "cudaStreamWaitEvent."};
    explain_why_unfinished(other, explained);
    return explained;
}

void diagnose_clash(const footprint& earlier, const clash& found, const std::string& who,
                    site_id site, bool is_host) {
    diagnose(missing_wait(earlier, found, who, site, is_host));
}

}  // namespace sim
