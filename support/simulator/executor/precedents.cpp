#include "simulator/executor/precedents.hpp"

#include <sys/single_threaded.h>

#include <cstring>

#include "simulator/executor/verdicts.hpp"
#include "simulator/machine/program.hpp"

namespace sim::precedents {
namespace {

constexpr std::uint64_t max_kept_bytes = 512 << 20;
constexpr std::size_t max_history_count = 4096;

// In instructions. A launch is kept once its runs have cost this much together, which is several
// times what keeping it does. Most never come again, so a first run has to cost more.
constexpr double least_work = 1 << 25;
constexpr double least_work_per_page = 1 << 14;
constexpr double first_run_factor = 8;
constexpr double work_per_access = 16;

struct kept_page {
    footprint used;
    std::uint64_t serial;  // of its allocation
    std::uintptr_t begin;
    bool is_only_written;
    std::vector<std::byte> before;
    std::vector<std::byte> after;  // empty if that is the same

    bool holds(const std::vector<std::byte>& bytes) const {
        return !bytes.empty() &&
               std::memcmp(reinterpret_cast<void*>(begin), bytes.data(), bytes.size()) == 0;
    }
};

struct precedent {
    launch_counts counts;
    launch_doubts doubts;
    visit_log visits;
    std::optional<site_id> site = {};  // if it has drawn a note or a doubt, which name that
    std::vector<page*> visited = {};   // in place of the log's users
    std::vector<kept_page> pages = {};
    std::uint64_t size_bytes = 0;
};

// Of all the launches with one key.
struct launch_history {
    std::unique_ptr<precedent> kept;
    std::uint64_t last_seen = 0;
    // Since a precedent was last followed. Data that keeps changing is kept ever more rarely.
    double work = 0;
    double work_when_kept = 0;
};

struct launch_archive {
    std::map<std::string, launch_history> histories;
    std::uint64_t kept_bytes = 0;
    std::uint64_t clock = 0;

    void drop(launch_history& each) {
        if (each.kept) kept_bytes -= std::exchange(each.kept, nullptr)->size_bytes;
    }

    void make_room(std::uint64_t size_bytes) {
        while (kept_bytes + size_bytes > max_kept_bytes) {
            drop(std::ranges::min_element(histories, {}, [](const auto& each) {
                     return each.second.kept ? each.second.last_seen : ~0ULL;
                 })->second);
        }
    }
};

// All that threads can know, but for memory.
std::string key_of(const kernel_launch& launch, int device) {
    std::string key;
    const auto add = [&](const auto&... each) {
        (key.append(reinterpret_cast<const char*>(&each), sizeof each), ...);
    };
    add(launch.run_thread, launch.grid, launch.block, launch.shared_bytes,
        launch.shared_limit_bytes.has_value(), launch.is_cooperative, device,
        the_machine().stack_limit_bytes);
    return key.append(reinterpret_cast<const char*>(launch.arguments.data()),
                      launch.arguments.size());
}

// True if nobody can change this memory during a launch, or unmap it unseen.
bool is_undisturbed(const allocation& memory) {
    return memory.is_on_device() ||
           (__libc_single_threaded && memory.kind != memory_kind::pageable &&
            memory.made_by != allocator::cuda_host_register);
}

// Writing the same again changes nothing. Bytes that were never read are compared all the same,
// since a store to a bit-field takes its neighbours along.
bool is_as_it_was(const kept_page& kept, const operation& work) {
    const page* const place = address_space::find(kept.begin);
    return place != nullptr && place->owner->serial == kept.serial &&
           is_undisturbed(*place->owner) && work.is_in_reach(*place->owner) &&
           work.is_attached(*place->owner) &&
           ((kept.is_only_written && kept.holds(kept.after)) || kept.holds(kept.before));
}

kept_page keep_page(const footprint& used) {
    const page_shadow& shadow = *used.where->shadow;
    const std::span<const std::byte> now = shadow.bytes();
    const std::byte* const before = shadow.before != nullptr ? shadow.before : now.data();
    kept_page kept = {
        .used = used,
        .serial = used.where->owner->serial,
        .begin = shadow.begin,
        .is_only_written = used.read_by == nullptr && used.updated.words == byte_set().words,
        .before = {before, before + now.size()},
        .after = {}};
    kept.used.owner = nullptr;
    if (shadow.before != nullptr && !kept.holds(kept.before))
        kept.after.assign(now.begin(), now.end());
    return kept;
}

// Where pages are evicted, or stamps have run out, what is noted of a launch depends on more than
// the launch.
bool can_be_kept(operation& work) {
    return running.is_repeatable && !running.checks->has_been_suspended &&
           running.checks->shadows.is_within_budget() && !work.visits().wants_returns &&
           std::ranges::all_of(work.footprints(), [](const auto& used) {
               return is_undisturbed(*used->where->owner);
           });
}

std::uint64_t bytes_to_keep(const operation& work) {
    std::uint64_t size_bytes = 0;
    for (const std::unique_ptr<footprint>& used : work.footprints())
        size_bytes += sizeof(kept_page) + (used->written_by != nullptr ? 2 : 1) * page_bytes;
    return size_bytes;
}

}  // namespace

bool follow(const kernel_launch& launch, operation& work, launch_counts& counts) {
    launch_archive& archive = the_only<launch_archive>();
    if (archive.kept_bytes == 0 || work.visits().wants_returns) return false;
    const int device = work.target().device;
    const auto found = archive.histories.find(key_of(launch, device));
    if (found == archive.histories.end() || !found->second.kept) return false;
    launch_history& history = found->second;
    const precedent& earlier = *history.kept;
    if (earlier.site.value_or(launch.site) != launch.site ||
        !std::ranges::all_of(earlier.pages,
                             [&](const kept_page& each) { return is_as_it_was(each, work); }) ||
        !judge_unrun(launch, earlier.doubts)) {
        return false;
    }

    for (const kept_page& each : earlier.pages) {
        footprint& used = work.start_using(*each.used.where, device);
        used = each.used;
        used.owner = work.identity();
        if (!each.after.empty())
            std::ranges::copy(each.after, reinterpret_cast<std::byte*>(each.begin));
    }
    work.visits() = earlier.visits;
    std::ranges::transform(earlier.visited, work.visits().users.begin(), &page::current);
    counts = earlier.counts;
    history.last_seen = ++archive.clock;
    history.work = history.work_when_kept = 0;
    return true;
}

void offer(const launch_counts& counts) {
    // A launch that is this short would have to come hundreds of times.
    const double own_work =
        counts.meter.instruction_count() + work_per_access * counts.effort.accesses;
    if (!the_machine().settings.skips_repeats || own_work < least_work / 256) return;
    launch_archive& archive = the_only<launch_archive>();
    if (archive.histories.size() == max_history_count)
        std::erase_if(archive.histories, [](const auto& each) { return !each.second.kept; });
    if (archive.histories.size() == max_history_count) forget_all();

    operation& work = *running.work;
    const auto [entry, is_first] =
        archive.histories.try_emplace(key_of(*running.launch, work.target().device));
    launch_history& history = entry->second;
    history.last_seen = ++archive.clock;
    history.work += own_work;
    const double price = std::max(least_work, least_work_per_page * work.footprints().size());
    if (history.work <
            std::max(price * (is_first ? first_run_factor : 1), 2 * history.work_when_kept) ||
        !can_be_kept(work)) {
        return;
    }
    const std::uint64_t size_bytes = sizeof(precedent) + bytes_to_keep(work);
    if (size_bytes > max_kept_bytes || may_run_unwatched_code()) return;

    archive.drop(history);
    archive.make_room(size_bytes);
    history.work_when_kept = history.work;
    history.kept = std::make_unique<precedent>(counts, running_doubts(), work.visits());
    precedent& kept = *history.kept;
    if (running.has_notes || kept.doubts.absent_lane || !kept.doubts.races.empty())
        kept.site = running.launch->site;
    for (const footprint* each : work.visits().users) kept.visited.push_back(each->where);
    kept.pages.reserve(work.footprints().size());
    for (const auto& used : work.footprints()) kept.pages.push_back(keep_page(*used));
    archive.kept_bytes += kept.size_bytes = size_bytes;
}

void forget_all() {
    the_only<launch_archive>() = {};
}

}  // namespace sim::precedents
