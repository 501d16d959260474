// All that an exercise's test needs. Each TEST_CASE is one line of the verdict. They run in order,
// and the first that fails ends the check. docs/exercises.md shows how to write one.
//
// In every rule, `advice` is the sentence that ends the failure message. Each section of rules has
// a file in rules/.
#pragma once

#include <catch2/catch_test_macros.hpp>

#include "workbook/grading/observation.hpp"
#include "workbook/grading/text.hpp"

namespace grading {

constexpr std::uint64_t page_bytes = 4 << 10;
constexpr std::uint64_t fault_region_bytes = 64 << 10;

// --- Any finding ---

struct finding {
    std::string headline;
    std::string expected;
    std::string observed;
    std::string details;  // which array, which line, and what to try
};

// Fails with `otherwise` unless `holds`.
void require(bool holds, const finding& otherwise);

// --- Running the student's program ---

// Its observations, in order, on a SIM_PLATFORM. Fails unless every value is right.
const std::vector<observation>& observations(const std::string& platform = "linux");

// The first of them.
const observation& lesson();

// The modelled time of the solution's lesson, as `make scores` has recorded it.
std::uint64_t solution_ns();

// The simulator's advice suits any program, and may be what a page forbids or has not yet taught.
// If the explanation of a failed run holds `sign`, then `advice` takes the place of that advice.
struct remedy {
    std::string sign;
    std::string advice;
};

// Also fails on the simulator's notes, unless they are shown to be harmless, and on a launch whose
// grid and block are swapped.
void require_right_results(const std::string& platform = "linux",
                           const std::vector<remedy>& remedies = {});

// Call it before that rule, if a right answer to this exercise may get such a note.
void forgive_notes_of(const std::string& cause);

// The notes that were harmless, as lines of a verdict.
std::string forgiven_notes();

// Whether this is the student's source, or a header of theirs.
bool is_students_file(const std::string& path);

// Makes each CUDA call of the lesson fail in turn, releases aside. The program must stop there.
void require_errors_checked();

// Compiles the student's file again, after a header from the checker's folder.
void require_builds_after(const std::string& header, const std::string& headline,
                          const std::string& advice);

// The same, and then runs that program, for the sake of code that only this build has.
observation lesson_after(const std::string& header, const std::string& headline,
                         const std::string& advice);

// --- Traffic ---

void require_at_most(const traffic& moved, std::uint64_t limit_bytes, const std::string& headline,
                     const std::string& advice);

// `longer` is the same selection as `shorter`, from a trial with twice the rounds.
void require_no_growth(const traffic& shorter, const traffic& longer, const std::string& headline,
                       const std::string& advice);

void require_no_copies(const observation& seen, const std::string& advice);

enum class side { host, gpu };

// On arrays of at least `from_bytes`. The host must also wait for what it prefetches to itself.
void require_no_faults(const observation& seen, side where, std::uint64_t from_bytes,
                       const std::string& advice);

// Names each hint that covered only part of its array, for use in `advice`. Empty if none did.
std::string partial_hints(const observation& seen);

// --- Who did the work, and where ---

// How well the kernels that the student launches must share their work out. It is measured in the
// steps of trace::effort, so it is about who computed, whoever stores the results.
struct sharing {
    // A kernel that is done in fewer steps may be as serial as it likes.
    std::uint64_t from_steps = 256;
    // Every element takes the same few accesses, as in a loop over an array. The limits are then
    // tighter than those for a search or a graph, where some threads are bound to wait for others.
    bool is_regular = true;
    bool needs_many_blocks = true;
    std::function<bool(const trace::kernel&)> applies_to = [](const auto&) { return true; };
};

// Neither a few threads, nor one thread of each block, nor one block may do a kernel's work.
void require_shared_work(const observation& seen, const sharing& wanted);

// Kernels must have read and written at least this much, counting each byte once per launch, and
// have shared that work out.
void require_kernel_work(const observation& seen, std::uint64_t read_bytes,
                         std::uint64_t written_bytes, const sharing& wanted = {});

// Between no two barriers may most of a block wait long for a few of its threads. This is for data
// on which the given code keeps them all busy.
void require_shared_phases(const observation& seen, const std::string& advice);

// No launch of the student's may have a block that grows with the data, and a grid that does not.
void require_sound_shapes(const std::vector<observation>& trials);

// Kernels must not have reached across the bus into arrays of at least `from_bytes`.
void require_local_access(const observation& seen, std::uint64_t from_bytes,
                          const std::string& advice);

// --- What warps ask of global memory ---

// Loads must be coalesced, though they need not be aligned.
void require_coalesced_loads(const observation& seen, const std::string& advice);

// At most `limit` atomics may go to one address. Each launch adds those of its busiest.
void require_few_colliding_atomics(const observation& seen, std::uint64_t limit,
                                   const std::string& advice);

// --- Allocations ---

// Every allocation of at least `from_bytes` that was made here must be of this kind.
void require_allocations(const observation& seen, trace::memory_kind kind, std::uint64_t from_bytes,
                         const std::string& advice);

// `larger` is from a trial with more data or more rounds. `expected` says so, for the message.
void require_no_more_allocations(const observation& smaller, const observation& larger,
                                 const std::string& headline, const std::string& expected,
                                 const std::string& advice);

// Of CUDA's memory, streams and events. It includes the next rule.
void require_no_leaks(const observation& seen);

// Of what the student's own lines got from new or malloc, in any observation.
void require_no_host_leaks();

// --- Order, as streams, events and waits fix it. No rule here reads a time ---

// Whether the host blocks here.
bool is_host_wait(const trace::order& call);

// Between the submission of the first kernel and that of the last.
void require_no_wait_between_kernels(const observation& seen, const std::string& advice);

// At least half of the kernels must be free to run while a copy or a prefetch is under way.
void require_overlap(const observation& seen, const std::string& advice);

// No kernel may start before as much as it uses has arrived, in arrays of at least `from_bytes`.
void require_prefetches_first(const observation& seen, std::uint64_t from_bytes,
                              const std::string& advice);

// The host must wait for what it prefetches to itself, in arrays of at least `from_bytes`.
// `uses_only_those` says that it has no use for the rest of such an array meanwhile.
void require_prefetches_awaited(const observation& seen, std::uint64_t from_bytes,
                                bool uses_only_those = false);

// The host must wait for an attachment before it uses the memory.
void require_attachments_awaited(const observation& seen);

}  // namespace grading
