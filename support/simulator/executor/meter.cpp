#include "simulator/executor/meter.hpp"

#include "simulator/executor/lanes.hpp"
#include "simulator/executor/page_cache.hpp"
#include "simulator/timing/l2_cache.hpp"

constinit thread_local sim::counted_work cudasim_work;

namespace sim {
namespace {

constexpr std::uint64_t max_sampled_blocks = 8;
constexpr std::uint64_t least_sample_gap = 16;
constexpr std::uint64_t sampled_accesses_per_block = 1 << 16;
constexpr std::size_t atomic_count_slots = 4093;
constexpr std::uint64_t slice_run_bytes = 512;  // so many in a row have one slice of the L2 cache

const kernel_speeds& speeds() {
    static const kernel_speeds gpu = {the_machine().settings.card};
    return gpu;
}

void add(critical_path& sum, const critical_path& more) {
    sum.instructions += more.instructions;
    sum.meetings += more.meetings;
    sum.accesses += more.accesses;
}

void add_remote(request_sample& sample, const request_costs::far_request& made) {
    sector_traffic& total = made.is_write ? sample.remote_stores : sample.remote_loads;
    total = {total.sectors + made.moved.sectors, total.lines + made.moved.lines};
}

void add_remote_atomics(kernel_work& work, double count_on_one_line) {
    work.remote_atomics += count_on_one_line;
    work.remote_atomics_on_busiest_line =
        std::max(work.remote_atomics_on_busiest_line, count_on_one_line);
}

// Only to say which of two is the longer. An access takes about as long as twenty instructions.
double length_of(const critical_path& path) {
    return path.instructions + 20 * path.accesses;
}

// The room that these bytes take in the L2 cache, and what device memory moves if they are not
// there.
std::pair<std::uint64_t, std::uint64_t> sizes_in_memory(const footprint& used) {
    static_assert(burst_bytes == 64, "a word of a byte_set stands for one burst");
    if (used.written_by == nullptr && used.read.is_full()) return {page_bytes, page_bytes};
    std::uint64_t lines = 0;  // a bit for each
    std::uint64_t burst_count = 0;
    for (std::size_t i = 0; i < byte_set::word_count; ++i) {
        const std::uint64_t read = used.read.words[i] | used.updated.words[i];
        const std::uint64_t written = used.written.words[i] | used.updated.words[i];
        // To write part of a burst, the rest has to be read.
        burst_count += (read != 0 || (written != 0 && written != ~0ULL)) + (written != 0);
        if ((read | written) != 0) lines |= 1ULL << (i * burst_bytes / line_bytes);
    }
    return {std::popcount(lines) * line_bytes, burst_count * burst_bytes};
}

}  // namespace

launch_meter::launch_meter(const kernel_launch& launch)
    : work_{.block_count = count_of(launch.grid), .block_size = count_of(launch.block)},
      sample_gap_(std::max(least_sample_gap, work_.block_count / max_sampled_blocks) | 1),
      costs_(std::min(1.0, speeds().multiprocessors / work_.block_count)) {}

void launch_meter::stop(bool has_ended) {
    the_turn_log.is_on = false;
    the_turn_log.count = 0;
    if (!has_ended) return;
    // So that a copy of it is small.
    builder_ = {};
    costs_.forget_cache();
}

// The gap is odd, so that the sample of a grid with rows does not keep to one edge.
void launch_meter::start(block_meter& block, std::uint64_t number) {
    block.path = {};
    block.instructions = 0;
    block.sample_room = number % sample_gap_ == 0 ? sampled_accesses_per_block : 0;
    if (block.sample_room != 0) costs_.forget_cache();
    enter(block);
}

void launch_meter::enter(block_meter& block) {
    begin_round(0);
    block_ = &block;
    the_turn_log.is_on = block.sample_room != 0;
    if (the_turn_log.is_on) clear_read_caches();
}

void launch_meter::begin_round(unsigned warp) {
    const unsigned ended = std::exchange(warp_, warp);
    if (std::exchange(lanes_, 0) == 0) return;
    const double instructions = most_.instructions();
    const double doubles = 1.0 * most_.doubles / counted_work::per_instruction;
    const double specials = 1.0 * most_.specials / counted_work::per_instruction;
    // The result of a double takes twice as long as a float's, and a special one five times.
    add(block_->warps[ended],
        {instructions + doubles + 4 * specials, 1, 1.0 * std::exchange(most_accesses_, 0)});
    block_->instructions += instructions;
    work_.issued.doubles += doubles;
    work_.issued.specials += specials;
    ++work_.issued.meetings;
    most_.clear();

    if (builder_.step_count() == 0) return;
    const mode_scope unwatched(mode::simulator);
    costs_.add_warp(ended, builder_.requests(), builder_.step_count());
    builder_.clear();
    the_turn_log.is_on = block_->sample_room != 0;
}

void launch_meter::sample_turn() {
    const mode_scope unwatched(mode::simulator);
    // The sample has ended with the round before.
    if (!the_turn_log.is_on) return void(the_turn_log.count = 0);
    block_->sample_room -= std::min<std::uint64_t>(block_->sample_room, the_turn_log.count);
    builder_.add_lane(the_turn_log);
}

void launch_meter::end_stretch() {
    begin_round(0);
    const std::span warps(block_->warps.data(), warps_for(work_.block_size));
    add(block_->path, std::ranges::max(warps, {}, length_of));
    std::ranges::fill(warps, critical_path{});
    costs_.pass_barrier();
}

void launch_meter::end_block() {
    end_stretch();
    // A warp's last round ends in no meeting.
    work_.issued.meetings -= warps_for(work_.block_size);
    work_.issued.instructions += block_->instructions;
    work_.largest_block_instructions =
        std::max(work_.largest_block_instructions, block_->instructions);
    add(work_.all_paths, block_->path);
    if (length_of(block_->path) > length_of(work_.longest_path)) work_.longest_path = block_->path;
}

void launch_meter::count_atomic(const access& made, update how) {
    the_turn_log.describe_atomic(made, how);
    const page* place = address_space::find(made.address);
    if (place == nullptr || place->owner->kind == memory_kind::shared) return;
    // Real addresses differ from run to run.
    const std::uint64_t run =
        place->owner->serial * 61 + (made.address - place->owner->address) / slice_run_bytes;
    const mode_scope unwatched(mode::simulator);
    atomics_by_slice_.resize(atomic_count_slots);
    ++atomics_by_slice_[run % atomic_count_slots];

    constexpr std::uint32_t far_apart = 0x9e3779b1;
    const std::uint32_t word =
        place->owner->serial * far_apart + (made.address - place->owner->address) / sizeof(int);
    atomics_by_word_.resize(atomic_count_slots);
    word_count& slot = atomics_by_word_[word % atomic_count_slots];
    if (slot.count == 0) slot.word = word;
    slot.count += slot.word == word ? 1 : -1;
    colliding_atomics_ = std::max(colliding_atomics_, slot.count);

    if (place->owner->is_on_device() || made.kind != access_kind::atomic_update) return;
    ++atomics_by_line_
          .try_emplace(made.address / line_bytes, line_atomics{place->owner, made.address, 0})
          .first->second.count;
}

launch_pace launch_meter::pace(const operation& work, const launch_effort& effort,
                               std::uint64_t shared_bytes) {
    const settings& chosen = the_machine().settings;
    work_.resident_blocks = chosen.resident_blocks(work_.block_size, shared_bytes);
    work_.accesses = effort.accesses;
    work_.sample = costs_.sample();
    if (!atomics_by_slice_.empty())
        work_.atomics_on_busiest_slice = std::ranges::max(atomics_by_slice_);

    for (const std::unique_ptr<footprint>& used : work.footprints()) {
        const auto [held_bytes, moved_bytes] = sizes_in_memory(*used);
        work_.used_bytes += held_bytes;
        const double distance_bytes = pass_through_l2(used->processor, *used->where, held_bytes);
        work_.uncached_bytes += moved_bytes * (1 - chance_of_hit(distance_bytes, speeds()));
    }
    return {work_.block_count, work_.resident_blocks * chosen.multiprocessor_count,
            time_of(work_, speeds()).duration_ns};
}

kernel_time launch_meter::time(const operation::traffic& used, int device) const {
    kernel_work work = work_;
    work.remote_bytes = used.remote_bytes;
    if (used.remote_bytes == 0) return time_of(work, speeds());
    const auto is_remote = [&](const auto& each) {
        return !each.memory->is_freed &&
               the_machine().pager.is_remote(device, *each.memory, each.address);
    };
    for (const request_costs::far_request& each : costs_.far_requests()) {
        if (is_remote(each)) add_remote(work.sample, each);
    }
    for (const auto& [line, each] : atomics_by_line_) {
        if (is_remote(each)) add_remote_atomics(work, each.count);
    }
    return time_of(work, speeds());
}

std::vector<script::priced> launch_meter::remote_prices() const {
    std::map<std::uint32_t, kernel_work> by_allocation;
    const auto work_of = [&](const allocation& memory) -> kernel_work& {
        return by_allocation.try_emplace(memory.id, work_).first->second;
    };
    for (const request_costs::far_request& each : costs_.far_requests()) {
        if (each.memory->kind == memory_kind::managed)
            add_remote(work_of(*each.memory).sample, each);
    }
    for (const auto& [line, each] : atomics_by_line_) {
        if (each.memory->kind == memory_kind::managed)
            add_remote_atomics(work_of(*each.memory), each.count);
    }
    const std::uint64_t local_ns = time_of(work_, speeds()).duration_ns;
    std::vector<script::priced> prices;
    prices.reserve(by_allocation.size());
    for (const auto& [id, work] : by_allocation)
        prices.push_back({id, local_ns, time_of(work, speeds()).duration_ns});
    return prices;
}

}  // namespace sim
