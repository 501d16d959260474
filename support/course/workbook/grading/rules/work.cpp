// The rules on which side did the work, and in whose memory.

#include <set>

#include "workbook/grading/grading.hpp"

namespace grading {
namespace {

// Where the host did what a kernel should have.
std::string host_work_in(const observation& seen) {
    std::set<std::string> sentences;
    for (const trace::usage& each : seen.all<trace::usage>()) {
        if (each.during != 0 || each.pages_written == 0) continue;
        sentences.insert("The host writes to " + seen.name(each.allocation) + ".\n");
    }
    for (const trace::faults& each : seen.all<trace::faults>()) {
        const std::string line = seen.line(each.site);
        if (each.processor != trace::cpu || line.starts_with("driver.")) continue;
        sentences.insert("The host uses " + seen.name(each.allocation) + " at " + line + ".\n");
    }
    std::string text = seen.all<trace::kernel>().empty() ? "No kernel was launched.\n" : "";
    for (const std::string& each : sentences) text += each;
    return text + seen.moved().to_host().describe();
}

}  // namespace

void require_kernel_work(const observation& seen, std::uint64_t read_bytes,
                         std::uint64_t written_bytes, const sharing& wanted) {
    trace::usage sum;
    for (const trace::usage& each : seen.all<trace::usage>()) {
        sum.read_bytes += each.read_bytes;
        sum.written_bytes += each.written_bytes;
    }
    require(
        sum.read_bytes >= read_bytes && sum.written_bytes >= written_bytes,
        {"the GPU did not do the work",
         "kernels read at least " + size_text(read_bytes) + " and write " +
             size_text(written_bytes),
         "they read " + size_text(sum.read_bytes) + " and wrote " + size_text(sum.written_bytes),
         host_work_in(seen) +
             "The values are right, but this exercise is about computing them in a kernel."});
    require_shared_work(seen, wanted);
}

void require_local_access(const observation& seen, std::uint64_t from_bytes,
                          const std::string& advice) {
    std::uint64_t remote_bytes = 0;
    std::string first;
    for (const trace::kernel& launch : seen.all<trace::kernel>()) {
        for (const trace::usage& each : seen.usage_of(launch)) {
            if (each.remote_bytes == 0 || seen.allocated_bytes(each.allocation) < from_bytes)
                continue;
            remote_bytes += each.remote_bytes;
            if (!first.empty()) continue;
            first = seen.subject(launch) + " used " + size_text(each.remote_bytes) + " of " +
                    seen.name(each.allocation) + " that was not in its GPU's memory.\n";
        }
    }
    require(remote_bytes == 0,
            {"kernels worked across the bus", "0 B", size_text(remote_bytes), first + advice});
}

}  // namespace grading
