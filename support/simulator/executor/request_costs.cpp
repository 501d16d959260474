#include "simulator/executor/request_costs.hpp"

#include <algorithm>
#include <utility>

namespace sim {
namespace {

constexpr unsigned bank_count = 32;
constexpr std::uint64_t word_bytes = 4;
constexpr std::uint64_t vector_bytes = 16;       // the widest load or store
constexpr unsigned loads_in_flight = 16;         // of one thread, in a loop that nvcc has unrolled
constexpr std::uint64_t table_bytes = 64 << 10;  // an array this small stays in the L1 cache

// Both are as Hopper has them. Shared memory has no atomics on floats, so those go round a loop of
// compare-and-swap. In global memory, integers that collide are served sooner than floats.
constexpr double passes_of_shared_float_atomic = 20;
constexpr double passes_of_colliding_integer = 0.42;

std::uint64_t size_of(const request& made) {
    return std::min(made.first.made.size_bytes, line_bytes);
}

// Calls visit(unit, count) for each unit that sorted lanes touch, with how many lanes start in it.
template <typename Visit>
void for_each_unit(request& made, std::uint64_t unit_bytes, Visit visit) {
    const std::span lanes = made.lanes();
    std::uintptr_t next_unit = 0;
    for (std::size_t i = 0, end = 0; i < lanes.size(); i = end) {
        const std::uintptr_t first = lanes[i] / unit_bytes;
        while (end < lanes.size() && lanes[end] / unit_bytes == first) ++end;
        const std::uintptr_t last = (lanes[end - 1] + size_of(made) - 1) / unit_bytes;
        for (std::uintptr_t unit = std::max(first, next_unit); unit <= last; ++unit)
            visit(unit, end - i);
        next_unit = last + 1;
    }
}

unsigned count_units(request& made, std::uint64_t unit_bytes) {
    unsigned count = 0;
    for_each_unit(made, unit_bytes, [&](std::uintptr_t, std::size_t) { ++count; });
    return count;
}

// If not, its addresses most likely come from an earlier load, which it has to wait for.
bool is_regular(request& made) {
    const std::uintptr_t address = made.first.made.address;
    if (made.round >= 2 && address - made.earlier[0] != made.earlier[0] - made.earlier[1])
        return false;
    // One step along a row of the block, and another to the next row.
    const std::span lanes = made.lanes();
    std::uintptr_t other_step = 0;
    for (std::size_t i = 2; i < lanes.size(); ++i) {
        const std::uintptr_t step = lanes[i] - lanes[i - 1];
        if (step == lanes[1] - lanes[0]) continue;
        if (other_step != 0 && step != other_step) return false;
        other_step = step;
    }
    return true;
}

// nvcc makes one wide access of a vector's fields, and of an unrolled walk along shared memory.
bool is_part_of_wider(request& made, const request* before, bool is_shared) {
    const access& first = made.first.made;
    if (is_atomic(first.kind) || first.address % vector_bytes == 0) return false;
    const bool follows_field = before != nullptr && before->first.made.kind == first.kind &&
                               before->first.made.code != first.code &&
                               before->first.made.address + first.size_bytes == first.address;
    const bool follows_round =
        is_shared && made.round > 0 && made.earlier[0] + first.size_bytes == first.address;
    return (follows_field || follows_round) && std::ranges::all_of(made.lanes(), [&](auto lane) {
               return (lane - first.address) % vector_bytes == 0;
           });
}

// As in a histogram: every lane has just loaded a value of its own, and now counts in an array.
bool has_loaded_index(const request& made, const request* before, const allocation& memory) {
    return made.first.how == update::increment && memory.size_bytes > burst_bytes &&
           before != nullptr && before->first.made.kind == access_kind::read &&
           before->lane_count == made.lane_count &&
           before->addresses[0] != before->addresses[made.lane_count - 1];
}

// A warp issues loads until it needs one's result, and then waits for all of them at once.
class load_group {
public:
    explicit load_group(request_sample& sample) : sample_(sample) {}
    load_group(const load_group&) = delete;
    load_group& operator=(const load_group&) = delete;
    ~load_group() { wait(); }

    void wait() {
        if (std::exchange(load_count_, 0) != 0)
            ++(is_far_ ? sample_.far_waits : sample_.near_waits);
        is_far_ = false;
    }

    void add(bool is_far) {
        if (load_count_ == loads_in_flight) wait();
        ++load_count_;
        is_far_ |= is_far;
    }

private:
    request_sample& sample_;
    bool is_far_ = false;
    unsigned load_count_ = 0;
};

}  // namespace

void request_costs::add_warp(unsigned warp, std::span<request> requests, unsigned step_count) {
    sample_.steps += step_count;
    load_group global_loads(sample_);
    load_group shared_loads(sample_);
    const request* before = nullptr;
    for (request& made : requests) {
        const access& first = made.first.made;
        const std::uint64_t part_count = (first.size_bytes + vector_bytes - 1) / vector_bytes;
        sample_.accesses += made.lane_count * part_count;
        const page* place = address_space::find(first.address);
        if (place == nullptr) continue;  // a constant of the program's
        const memory_kind kind = place->owner->kind;
        const bool is_shared = kind == memory_kind::shared;
        const request* const previous = std::exchange(before, &made);
        if (is_part_of_wider(made, previous, is_shared)) {
            if (is_shared) continue;
            sample_.wanted_bytes += made.lane_count * size_of(made);
            if (first.kind == access_kind::read) loaded_bytes_ += made.lane_count * size_of(made);
            continue;
        }
        // A load cannot start before a store that may be to the same place.
        load_group& loads = is_shared ? shared_loads : global_loads;
        if (is_write(first.kind) || is_atomic(first.kind) || !is_regular(made)) loads.wait();
        std::ranges::sort(made.lanes());

        distance source = distance::near;
        if (is_shared) {
            add_shared(made);
        } else if (kind == memory_kind::constant) {
            // It gives one value at a time. One that all lanes want is as good as a register.
            const unsigned value_count = count_units(made, size_of(made));
            if (value_count == 1) continue;
            sample_.global_passes += value_count;
        } else {
            source = add_global(warp, made, *place->owner);
            if (made.first.how != update::none)
                add_global_atomic(made, has_loaded_index(made, previous, *place->owner));
        }
        // Few programs use what a sum of floats returns.
        const bool has_result =
            !is_write(first.kind) ||
            (first.kind == access_kind::atomic_update && made.first.how != update::floating);
        if (has_result) loads.add(source == distance::far);
    }
}

// A bank gives one word in each pass, to any number of lanes that load it.
void request_costs::add_shared(request& made) {
    const update how = made.first.how;
    const bool takes_turns = how != update::none && how != update::increment;
    std::array<std::size_t, bank_count> words = {};
    for_each_unit(made, word_bytes, [&](std::uintptr_t word, std::size_t lane_count) {
        words[word % bank_count] += takes_turns ? lane_count : 1;
    });
    sample_.shared_passes +=
        std::ranges::max(words) * (how == update::floating ? passes_of_shared_float_atomic : 1);
}

request_costs::distance request_costs::add_global(unsigned warp, request& made,
                                                  const allocation& memory) {
    const access_kind kind = made.first.made.kind;
    const unsigned sector_count = count_units(made, sector_bytes);
    const double wanted_bytes = made.lane_count * size_of(made);
    const bool is_scattered = sector_count * sector_bytes > 2 * wanted_bytes;
    sample_.wanted_bytes += std::min<double>(wanted_bytes, sector_count * sector_bytes);
    sample_.requested_sectors += sector_count;
    sample_.global_passes += count_units(made, line_bytes);
    if (kind == access_kind::read) {
        loaded_bytes_ += std::min(made.lane_count * size_of(made), sector_count * sector_bytes);
        loaded_sectors_ += sector_count;
    }

    distance source = distance::near;
    sector_traffic moved;
    std::uintptr_t last_line = 0;
    for_each_unit(made, sector_bytes, [&](std::uintptr_t sector, std::size_t) {
        const auto [entry, is_new] = cached_.try_emplace(sector, cached_sector{warp, stretch_});
        if (is_new && is_scattered && !cached_.contains(sector ^ 1)) ++sample_.scattered_bursts;
        // What another warp has only just asked for is still on its way.
        const bool is_awaited =
            std::exchange(entry->second.warp, warp) != warp && entry->second.stretch == stretch_;
        // Only plain loads are served by the L1 cache.
        const bool goes_on = is_new || kind != access_kind::read;
        if (goes_on || is_awaited) source = distance::far;
        if (!goes_on) return;
        ++moved.sectors;
        const std::uintptr_t line = sector * sector_bytes / line_bytes;
        moved.lines += std::exchange(last_line, line) != line;
    });
    if (kind == access_kind::read && memory.size_bytes <= table_bytes) {
        moved = {moved.sectors * first_share_, moved.lines * first_share_};
        if (first_share_ < 0.5) source = distance::near;
    }
    sector_traffic& total = is_write(kind) ? sample_.stores : sample_.loads;
    total = {total.sectors + moved.sectors, total.lines + moved.lines};
    if (moved.sectors != 0)
        far_requests_.push_back({&memory, made.addresses[0], is_write(kind), moved});
    return source;
}

// The words of a line are updated together, and a word that several lanes want takes as many
// passes.
void request_costs::add_global_atomic(request& made, bool has_loaded_index) {
    sample_.atomics += made.lane_count;
    const bool is_integer =
        made.first.how == update::increment || made.first.how == update::integer;
    // Where nvcc can tell that a whole warp updates one integer, it combines the lanes' values
    // first.
    if (is_integer && !has_loaded_index && made.lanes().front() == made.lanes().back()) {
        sample_.atomic_passes += passes_of_colliding_integer;
        ++sample_.atomic_trips;
        return;
    }
    std::uintptr_t line = 0;
    double most_lanes = 0;  // on one word of that line
    const auto end_line = [&] {
        if (most_lanes == 0) return;
        sample_.atomic_passes +=
            std::max(1.0, most_lanes * (is_integer ? passes_of_colliding_integer : 1));
        sample_.atomic_trips += std::exchange(most_lanes, 0);
    };
    for_each_unit(made, size_of(made), [&](std::uintptr_t element, std::size_t lane_count) {
        const std::uintptr_t own = element * size_of(made) / line_bytes;
        if (std::exchange(line, own) != own) end_line();
        most_lanes = std::max<double>(most_lanes, lane_count);
    });
    end_line();
}

}  // namespace sim
