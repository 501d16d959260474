// One piece of stream work, while it runs: a kernel, a copy, a prefetch and so on.
#pragma once

#include <memory>
#include <string>
#include <vector>

#include "simulator/machine/machine.hpp"

namespace sim {

// How a launch would advance if no page had to move. Its blocks run in waves, in order of number.
struct launch_pace {
    std::uint64_t block_count = 0;
    std::uint64_t blocks_per_wave = 0;
    std::uint64_t duration_ns = 0;
};

class operation {
public:
    // Takes its place in `target`, after all that it must wait for.
    operation(stream& target, site_id site, std::string description, const char* caveat = nullptr);

    stream& target() const { return target_; }
    const std::shared_ptr<const work>& identity() const { return work_; }
    paging_bill& bill() { return bill_; }
    visit_log& visits() { return visits_; }
    const std::vector<std::unique_ptr<footprint>>& footprints() const { return footprints_; }

    // Whether a kernel here may use this memory, as far as its device goes, and its stream.
    bool is_in_reach(const allocation& memory) const;
    bool is_attached(const allocation& memory) const;

    // Starts a record of what `processor` does in this page, as `used.current`.
    footprint& start_using(page& used, int processor);

    // For bytes that lie in a live allocation. Work that the host is about to wait for has
    // nothing to leave behind, which saves a large copy a good deal of memory.
    void use(access made, int processor, bool is_awaited);

    struct traffic {
        std::uint64_t local_bytes = 0;
        std::uint64_t remote_bytes = 0;
    };

    // Checks all that was used against other streams' work, and serves the faults.
    // A kernel's are served in the order in which a GPU would meet them, and others by address.
    traffic settle_accesses(std::optional<launch_pace> kernel = {});

    // Books its time, which is `duration_ns` and the cost of paging. Returns the finished call.
    // `share` is the part of the engine that it keeps busy.
    trace::call finish(engine needed, std::uint64_t duration_ns, double share = 1);

private:
    void note_if_unset(const access& read) const;
    void check_order(const footprint& used) const;
    void check_other_threads(bool is_kernel) const;
    void serve_faults(std::optional<launch_pace> kernel);
    void leave_pending(std::unique_ptr<footprint> used) const;

    machine& machine_;
    stream& target_;
    trace::call call_;
    std::shared_ptr<const work> work_;
    paging_bill bill_;
    visit_log visits_;
    std::vector<std::unique_ptr<footprint>> footprints_;
};

// Forgets the work in this page that no host thread can clash with any more.
void drop_awaited(page& used);

// Explains a clash between `earlier` and whatever `who` does at `site`, or diagnoses it.
mistake missing_wait(const footprint& earlier, const clash& found, const std::string& who,
                     site_id site, bool is_host, const branching* shared = nullptr);
[[noreturn]] void diagnose_clash(const footprint& earlier, const clash& found,
                                 const std::string& who, site_id site, bool is_host);

}  // namespace sim
