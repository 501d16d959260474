// Ends an endless loop with a diagnosis that names its line. The limits are in processor time,
// so neither a busy machine nor a pause in a debugger can trip them.
#pragma once

#include <cstdint>
#include <ctime>
#include <optional>

namespace sim {

// While it exists, no block may run on this thread for longer than SIM_BLOCK_SECONDS.
class block_watchdog {
public:
    block_watchdog();
    block_watchdog(const block_watchdog&) = delete;
    block_watchdog& operator=(const block_watchdog&) = delete;
    ~block_watchdog();

private:
    std::optional<timer_t> timer_;
};

// Limits the whole program, host code included. Does nothing if `limit_s` is 0.
void watch_program(std::uint64_t limit_s);

}  // namespace sim
