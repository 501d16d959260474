// Explains a mistake. All of these need the machine's lock.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "simulator/machine/address_space.hpp"
#include "simulator/machine/text.hpp"

namespace sim {

struct mistake {
    const char* cause;  // the word in the trace; with spaces for underscores, the headline
    site_id site;
    std::vector<std::string> facts;  // one sentence each
    std::string advice;
};

// A call that returned an error, kept in case it turns out to explain something.
struct failed_call {
    std::string function;
    cudaError_t error;
    site_id site;
    int thread;
    bool is_noticed;   // the program has used the result, or asked for the last error
    bool is_injected;  // by SIM_FAIL

    std::optional<mistake> explanation;  // only if the program is at fault
};

// Writes to standard error and to the trace, and exits with status 70.
[[noreturn]] void diagnose(const mistake& found);

// The same for what is wrong but habitually works, except that the program goes on. A line gets one
// note of each cause, and a cause only a few in all.
void note(const mistake& found);

// For what is wrong with the settings or the computer, not the program. Exits with status 64.
[[noreturn]] void give_up(const std::string& reason);

// "scale.cu:31"
std::string where(site_id site);

// "`input`", or what kind of memory it is if it has no name.
std::string name_of(const allocation& memory);

// "`input` is 4,096 bytes of managed memory, allocated at scale.cu:20."
std::string describe(const allocation& memory);

// "reads 4 bytes at offset 16 of `input`"
std::string describe(const access& made, const allocation& memory);

// "cudaMalloc at scale.cu:20 failed with cudaErrorMemoryAllocation, and nothing checked it."
std::string describe(const failed_call& unnoticed);

// "cudaFreeHost", for memory from cudaMallocHost.
const char* deallocator_of(const allocation& memory);

// For an access that `memory` surrounds but does not hold: out of bounds, or after it was freed.
// `who` starts the sentence.
mistake stray_access(const std::string& who, const access& made, const allocation& memory,
                     site_id site);

// For memory or a handle that cudaDeviceReset has destroyed.
mistake use_after_reset(const std::string& fact, site_id reset, site_id site);

// Why, on this platform, the host must keep off managed memory while any kernel runs.
std::string no_concurrent_access_fact();

// Adds a fact if the program has some excuse for thinking that `awaited` was over.
void explain_why_unfinished(const work& awaited, mistake& found);

mistake wrong_deallocator(const char* used, const allocation& memory, site_id site);
mistake double_free(const allocation& memory, site_id site);

}  // namespace sim
