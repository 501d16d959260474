#include "simulator/machine/operation.hpp"

#include <tuple>

#include "simulator/machine/costs.hpp"
#include "simulator/machine/diagnosis.hpp"

namespace sim {

operation::operation(stream& target, site_id site, std::string description)
    : machine_(the_machine()), target_(target) {
    machine_.timeline.host.time_ns += costs::submission_ns;
    do {
        machine_.timeline.prepare(target);
        machine_.let_finish(target.clock);
    } while (!target.clock.has_seen(machine_.timeline.host));  // it may have moved on meanwhile

    call_ = machine_.recorder.begin_call(site, target.id);
    work_ = std::make_shared<work>(work{call_.id, target.slot, site, std::move(description)});
    bill_ = {call_.id, site, target.clock.time_ns};
    target.clock.see(*work_);
    ++host_epoch;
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
    address_space::for_each_part(made, [&](const access& part) {
        page& used = *address_space::find(part.address);
        const bool is_plain = used.owner->model_address == 0 && !used.owner->made_in;
        if (is_awaited && is_plain && used.pending.empty()) return;
        (used.current != nullptr ? *used.current : start_using(used, processor)).mark(part);
    });
}

operation::traffic operation::settle_accesses(bool is_kernel) {
    std::ranges::sort(footprints_, {}, [](const std::unique_ptr<footprint>& used) {
        const allocation& memory = *used->where->owner;
        return std::tuple(memory.model_address, memory.serial, used->where->begin);
    });
    traffic total;
    for (std::unique_ptr<footprint>& used : footprints_) {
        page& place = *used->where;
        const allocation& memory = *place.owner;
        place.current = nullptr;
        if (memory.is_freed) continue;
        check_order(*used);
        serve_fault(*used);

        trace::usage usage = {call_.id, memory.id, used->read_by != nullptr,
                              used->written_by != nullptr};
        if (is_kernel) {
            usage.read_bytes = used->read_bytes();
            usage.written_bytes = used->written_bytes();
            const std::uint64_t used_bytes = usage.read_bytes + usage.written_bytes;
            const bool is_remote = machine_.pager.is_remote(used->processor, memory, place.begin);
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
            diagnose_clash(*earlier, *found,
                           text("The ", work_->description, " from ", where(work_->site)),
                           machine_.sites.at(code, work_->site), false);
        }
    }
}

void operation::serve_fault(const footprint& used) {
    const page& place = *used.where;
    const bool is_write = used.written_by != nullptr;
    if (!machine_.pager.would_fault(used.processor, *place.owner, place.begin, is_write)) return;
    bill_.site = machine_.sites.at(is_write ? used.written_by : used.read_by, work_->site);
    machine_.pager.fault(used.processor, *place.owner, place.begin, is_write, bill_);
}

void operation::leave_pending(std::unique_ptr<footprint> used) const {
    auto& pending = used->where->pending;
    std::erase_if(pending, [&](const std::unique_ptr<footprint>& earlier) {
        return machine_.timeline.host.has_seen(*earlier->owner) ||
               (target_.clock.has_seen(*earlier->owner) && earlier->hand_over_to(*used));
    });
    used->writers = nullptr;
    pending.push_back(std::move(used));
}

trace::call operation::finish(engine needed, std::uint64_t duration_ns) {
    call_.start_ns = machine_.timeline.occupy(target_, needed, duration_ns + bill_.cost_ns);
    call_.end_ns = target_.clock.time_ns;
    return call_;
}

void diagnose_clash(const footprint& earlier, const clash& found, const std::string& who,
                    site_id site, bool is_host) {
    const allocation& memory = *earlier.where->owner;
    const std::uintptr_t page_start = earlier.where->begin / page_bytes * page_bytes;
    const work& other = *earlier.owner;
    const void* code = found.earlier_writes ? earlier.written_by : earlier.read_by;
    const site_id other_site = the_machine().sites.at(code, other.site);
    diagnose(
        {"missing_wait",
         site,
         {text(who, found.later_writes ? " writes byte " : " reads byte ",
               page_start + found.offset_in_page - memory.address, " of ", name_of(memory), "."),
          text("The ", other.description, " from ", where(other.site),
               found.earlier_writes ? " writes it" : " reads it",
               other_site != other.site ? " at " + where(other_site) : "",
               is_host ? ", and nothing has waited for that."
                       : ", in another stream, and nothing orders the two."),
          describe(memory)},
         is_host ? "wait first, with cudaStreamSynchronize or cudaDeviceSynchronize."
                 : "put both in one stream, or join the streams with cudaEventRecord and "
                   "cudaStreamWaitEvent."});
}

}  // namespace sim
