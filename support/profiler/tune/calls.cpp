// A plan as code.

#include <fmt/format.h>

#include "tune/explanation.hpp"

extern "C" const char helpers_cuh[];

namespace tune {
namespace {

const char* name_of(trace::hint_kind advice) {
    return advice == trace::hint_kind::set_read_mostly   ? "cudaMemAdviseSetReadMostly"
           : advice == trace::hint_kind::set_accessed_by ? "cudaMemAdviseSetAccessedBy"
                                                         : "cudaMemAdviseSetPreferredLocation";
}

const char* processor(bool is_host) {
    return is_host ? "cudaCpuDeviceId" : "simtune::gpu()";
}

std::string range_of(const target& hinted) {
    return hinted.pointer + ", " +
           (hinted.size.empty() ? "simtune::size_of(" + hinted.pointer + ')' : hinted.size);
}

}  // namespace

edits edits_for(const plan& changes, const std::deque<target>& targets, bool is_coherent) {
    edits all;
    std::set<std::pair<std::size_t, std::string>> waits;
    for (const change& each : changes) {
        edit& made = all[each.place];
        made.separates |= each.action == action::separate;
        made.removes_statement |= each.action == action::remove_hint;
        if (!each.has_target()) continue;
        const target& hinted = targets[each.target];
        const std::string guard = hinted.guard.empty() ? "" : "if (" + hinted.guard + ") ";
        for (const advice_call& call : calls_for(each.action, is_coherent)) {
            made.lines.push_back(guard + fmt::format("simtune::advise({}, {}, {});",
                                                     range_of(hinted), name_of(call.kind),
                                                     processor(call.is_for_host)));
        }
        if (each.action < action::prefetch_to_gpu) continue;
        made.lines.push_back(guard + fmt::format("simtune::prefetch({}, {}{}{});", range_of(hinted),
                                                 processor(each.action == action::prefetch_to_host),
                                                 hinted.stream.empty() ? "" : ", ", hinted.stream));
        if (each.waits) waits.emplace(each.place, hinted.stream);
    }
    for (const auto& [index, stream] : waits)
        all[index].lines.push_back("simtune::wait_for_prefetches(" + stream + ");");
    return all;
}

std::vector<std::string> tuned_texts(const program& whole, const edits& changes) {
    std::vector<std::string> texts;
    texts.reserve(whole.files.size());
    for (std::size_t i = 0; i < whole.files.size(); ++i)
        texts.push_back(edited_text(whole, i, changes, fmt::format("\n{}\n", helpers_cuh)));
    return texts;
}

}  // namespace tune
