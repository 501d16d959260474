#include "simulator/executor/race_reports.hpp"

#include "simulator/executor/checks.hpp"
#include "simulator/executor/kernel.hpp"

namespace sim {
namespace {

struct side {
    stamp made;
    std::uint64_t block;
    const char* deed;
};

std::pair<side, side> sides_of(const race& found) {
    const bool has_read =
        found.kind == race_kind::read_and_write || found.kind == race_kind::read_and_atomic;
    return {{found.one, found.one_block, has_read ? "reads" : "writes"},
            {found.other, found.other_block,
             is_atomic(found.other.how()) ? "atomically changes" : "writes"}};
}

// `rest` ends the sentence about the other thread.
mistake account(const char* cause, const race& found, const side& blamed, const side& other,
                const std::string& rest, std::string advice) {
    const site_id site = site_of(blamed.made.code_key());
    const std::string place = where(site_of(other.made.code_key()));
    const std::string stranger = other.block == blamed.block
                                     ? thread_name(other.made.thread()) + " of the same block"
                                     : thread_name(other.made.thread(), other.block);
    return {
        cause,
        site,
        {text(thread_name(blamed.made.thread(), blamed.block), " of kernel ", running.launch->name,
              " ", blamed.deed, " offset ", found.address - found.memory->address, " of ",
              name_of(*found.memory), "."),
         text(stranger, " ", other.deed, " it", place != where(site) ? " at " + place : "", rest),
         describe(*found.memory)},
        std::move(advice)};
}

}  // namespace

// All of a launch's code lies in one file, be that the program or a module.
site_id site_of(std::uint32_t code_key) {
    const kernel_launch& launch = *running.launch;
    const segment code = segment_holding(reinterpret_cast<std::uintptr_t>(launch.run_thread));
    return the_machine().sites.at(stamp::code_of(code_key, code), launch.site);
}

mistake unordered(const race& found, stamp blamed) {
    auto [first, second] = sides_of(found);
    if (blamed.code_key() != found.one.code_key() || blamed.thread() != found.one.thread())
        std::swap(first, second);
    if (found.memory->kind == memory_kind::shared) {
        return account(
            "missing_barrier", found, first, second, ", with no barrier between.",
            "put __syncthreads between the two, or __syncwarp if they are always in one warp.");
    }
    if (first.block == second.block) {
        return account(
            "data_race", found, first, second, ", with no barrier between.",
            "put __syncthreads between the two. If other blocks share the array too, use two "
            "launches, or read from one array and write to another.");
    }
    return account(
        "data_race", found, first, second,
        running.checks->has_barriers ? ". __syncthreads holds up only its own block."
                                     : ", and blocks run in any order.",
        "do the two steps in two launches, or read from one array and write to another.");
}

std::string what_differs(const replay_result& again, const difference& seen) {
    const std::string start = "Run again with its threads in the opposite order, the launch ";
    if (again.has_failed()) return text(start, "meets ", again.failure.data(), ".");
    if (seen.memory == nullptr) return start + "prints something else.";
    return text(start, "leaves another value at offset ", seen.address - seen.memory->address,
                " of ", name_of(*seen.memory), ".");
}

mistake forgotten_atomic(const race& found) {
    auto [first, second] = sides_of(found);
    first.deed = "reads and then writes";
    return account("forgotten_atomic", found, first, second,
                   text(" too, with no barrier between, so one update can be lost.",
                        found.is_volatile() ? " volatile does not prevent that." : ""),
                   "use atomicAdd or another atomic, or give each thread an element of its own. If "
                   "the two are steps of one algorithm, put a barrier between.");
}

mistake conflicting_writes(const race& found) {
    const auto [first, second] = sides_of(found);
    return account(
        "conflicting_writes", found, first, second,
        " too, with another value. Which one stays depends on the order.",
        "give each thread an element of its own, combine the values with an atomic, or let only "
        "one of the values be written. Only if any of them would do is this harmless.");
}

mistake missing_fence(const race& found) {
    const auto [first, second] = sides_of(found);
    return account(
        "missing_fence", found, first, second,
        ". Only a flag or a lock orders the two, and a GPU may show that before the data.",
        "call __threadfence after writing the data, and before setting the flag or opening the "
        "lock.");
}

mistake missing_syncwarp(const race& found) {
    const auto [first, second] = sides_of(found);
    return account(
        "missing_syncwarp", found, first, second,
        ". The result is right only while the warp's lanes keep step, which since Volta "
        "they need not, volatile or no.",
        "put __syncwarp between each read and the write after it, or use __shfl_down_sync.");
}

}  // namespace sim
