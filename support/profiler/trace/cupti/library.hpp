// CUPTI's library, loaded only when a trace is asked for. A timed run therefore has none of it, and
// a program still starts on a node that lacks it.
#pragma once

#include <cupti.h>

#include <string>

#include "trace/record.hpp"

namespace trace {

class cupti_library {
public:
    // Throws std::runtime_error with the loader's reason. The library is never unloaded.
    cupti_library();

    std::string path() const;
    std::string reason_for(CUptiResult result) const;

private:
    void* find(const char* name) const;

    void* handle_;

public:
// NOLINTBEGIN(bugprone-macro-parentheses): `member` is being declared
#define CUPTI_FUNCTION(member, name) \
    decltype(&(name)) member = reinterpret_cast<decltype(&(name))>(find(#name))
    // NOLINTEND(bugprone-macro-parentheses)
    CUPTI_FUNCTION(get_result_string, cuptiGetResultString);
    CUPTI_FUNCTION(get_timestamp, cuptiGetTimestamp);
    CUPTI_FUNCTION(register_callbacks, cuptiActivityRegisterCallbacks);
    CUPTI_FUNCTION(configure_counters, cuptiActivityConfigureUnifiedMemoryCounter);
    CUPTI_FUNCTION(enable, cuptiActivityEnable);
    CUPTI_FUNCTION(get_next_record, cuptiActivityGetNextRecord);
    CUPTI_FUNCTION(get_dropped_count, cuptiActivityGetNumDroppedRecords);
    CUPTI_FUNCTION(flush_all, cuptiActivityFlushAll);
#undef CUPTI_FUNCTION
};

// Starts as many of the unified-memory counters as the driver allows, and returns the others. Call
// it before there is a context.
std::vector<gap> start_paging_counters(const cupti_library& cupti);

}  // namespace trace
