#include "simulator/executor/kernel_run.hpp"

#include <cfenv>
#include <ctime>

#include "simulator/executor/shared_memory.hpp"
#include "simulator/executor/verdicts.hpp"
#include "simulator/executor/watchdog.hpp"
#include "simulator/executor/writers.hpp"
#include "simulator/machine/host_threads.hpp"
#include "simulator/machine/scribe.hpp"

namespace sim {
namespace {

// A GPU knows nothing of how the host rounds, flushes to zero or traps.
class default_arithmetic {
public:
    default_arithmetic() {
        std::fegetenv(&of_host_);
        std::fesetenv(FE_DFL_ENV);
    }
    default_arithmetic(const default_arithmetic&) = delete;
    ~default_arithmetic() { std::fesetenv(&of_host_); }

private:
    std::fenv_t of_host_ = {};
};

// Only one launch runs at a time, and a suspended one keeps no stamps.
std::span<std::byte> stamp_memory() {
    static const std::span<std::byte> memory = shadow_store::new_memory();
    return memory;
}

// An atomic that has changed nothing, as in `while (atomicAdd(flag, 0) == 0)`, is only a look. What
// sets the flag does not clash with it.
void forget_looks(const shadow_store& shadows) {
    for (const page_shadow* each : shadows.all()) {
        if (each->before == nullptr) continue;
        each->for_each({each->begin, each->end - each->begin, access_kind::read},
                       [&](std::uintptr_t address, std::size_t index) {
                           if (each->writes[index]) return;
                           const std::uint64_t bits = (1ULL << each->element_bytes()) - 1;
                           each->used->updated.words[address % page_bytes / 64] &=
                               ~(bits << address % 64);
                       });
    }
}

}  // namespace

kernel_run::kernel_run(std::shared_ptr<const kernel_launch> launch, stream& target)
    : launch_(std::move(launch)),
      work_(target, launch_->site, "kernel " + launch_->name),
      checks_(stamp_memory()),
      counts_{launch_meter(*launch_)} {
    target.last_kernel = work_.identity();
    the_machine().pager.before_launch(target, work_.bill());
    // That happens before the kernel starts, so no profiler counts it as the kernel's time.
    upload_ns_ = work_.bill().cost_ns;
}

bool kernel_run::advance(std::uint64_t patience) {
    const default_arithmetic as_on_a_gpu;
    const bool has_ended =
        (!grid_ && precedents::follow(*launch_, work_, counts_)) || run_threads(patience);
    settle();
    if (has_ended) record();
    return has_ended;
}

bool kernel_run::run_threads(std::uint64_t patience) {
    if (grid_) resume();
    const counted_work of_host = std::exchange(cudasim_work, {});
    running = {launch_.get(), &work_, &checks_, &counts_.meter, counts_.effort};
    std::ranges::copy(launch_->arguments, cudasim_arguments);
    gridDim = launch_->grid;
    blockDim = launch_->block;
    shared_memory::begin_launch(*launch_);
    if (!grid_) grid_.emplace(*launch_);
    const grid::outcome outcome = run_and_judge(patience);
    const bool has_ended = outcome != grid::outcome::suspended;
    counts_.meter.stop(has_ended);
    cudasim_work = of_host;
    if (!has_ended) forget_looks(checks_.shadows);
    take_counts();
    if (outcome == grid::outcome::ended) precedents::offer(counts_);
    checks_.shadows.detach();
    running = {};
    return has_ended;
}

// Whatever has happened meanwhile may be what it waited for, so it comes after all of that.
void kernel_run::resume() {
    vector_clock& own = work_.target().clock;
    own.join(host_threads::clock());
    for (const auto& [id, each] : the_machine().timeline.streams) own.join(each.clock.beyond(own));
    checks_.begin_afresh(stamp_memory());
    ++host_epoch;
}

grid::outcome kernel_run::run_and_judge(std::uint64_t patience) {
    const std::clock_t start = std::clock();
    const grid::outcome outcome = [&] {
        const block_watchdog watchdog;
        return grid_->run(patience);
    }();
    const double launch_s = static_cast<double>(std::clock() - start) / CLOCKS_PER_SEC;
    checks_.has_been_suspended |= outcome == grid::outcome::suspended;
    if (outcome == grid::outcome::abandoned) {
        blame_race();
    } else {
        judge_races(launch_s);
        judge_absent_lane(launch_s);
    }
    note_held_unset_read();
    return outcome;
}

void kernel_run::take_counts() {
    shared_memory::end_block();  // if it was abandoned
    counts_.effort = running.effort;
    counts_.shared_bytes = shared_memory::used_bytes();
    counts_.grid_barrier_count = checks_.grid_barrier_count;
    counts_.writers = std::max(counts_.writers, sample_writers(checks_));
    counts_.shared_writers = std::max(counts_.shared_writers, shared_memory::writer_count());
    counts_.block_writers = count_block_writers(checks_);
}

void kernel_run::settle() {
    for (const auto& [id, count] : counts_.block_writers) {
        the_machine().recorder.add(
            trace::usage{.during = work_.identity()->id, .allocation = id, .block_writers = count});
    }
    const operation::traffic more =
        work_.settle_accesses(counts_.meter.pace(work_, counts_.effort, counts_.shared_bytes));
    used_.local_bytes += more.local_bytes;
    used_.remote_bytes += more.remote_bytes;
}

void kernel_run::record() {
    machine& computer = the_machine();
    const int device = work_.target().device;
    const launch_effort& effort = counts_.effort;
    kernel_time own = counts_.meter.time(used_, device);
    if (counts_.grid_barrier_count != 0) {
        own.duration_ns += static_cast<std::uint64_t>(counts_.grid_barrier_count *
                                                      computer.settings.card["grid_barrier_ns"]);
    }
    if (scribe::is_on) std::ranges::for_each(counts_.meter.remote_prices(), scribe::write_untimed);
    const bool is_mostly_paging = work_.bill().cost_ns - upload_ns_ > own.duration_ns;
    trace::call call = work_.finish(engine::compute, own.duration_ns, own.share);
    call.start_ns += upload_ns_;
    computer.recorder.write(trace::kernel{
        call,
        launch_->name,
        device,
        {launch_->grid.x, launch_->grid.y, launch_->grid.z},
        {launch_->block.x, launch_->block.y, launch_->block.z},
        counts_.writers,
        counts_.shared_writers,
        {effort.accesses, effort.steps, effort.block_steps, effort.lone_accesses,
         effort.lone_accesses != 0 ? computer.sites.at(effort.lone_code, launch_->site) : 0},
        is_mostly_paging ? trace::limit::paging : own.limit,
        launch_->instance,
        counts_.meter.requests()});
}

}  // namespace sim
