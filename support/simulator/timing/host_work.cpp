#include "simulator/timing/host_work.hpp"

#include <utility>

#include "simulator/machine/counted_work.hpp"
#include "simulator/machine/machine.hpp"

namespace sim::host_work {
namespace {

constexpr double max_free_instructions = 200;

constinit thread_local double instructions_at_look = 0;
constinit thread_local double kept_ns = 0;
constinit thread_local bool is_paused = false;

double since_look_ns() {
    const double count = cudasim_work.instructions() - instructions_at_look;
    if (is_paused || count <= max_free_instructions) return 0;
    return count / the_machine().costs.host_instructions_per_ns;
}

}  // namespace

void add_traffic(std::uint64_t size_bytes) {
    // A small copy is a few instructions, and may be part of a loop that waits.
    constexpr std::uint64_t max_free_bytes = 128;
    if (size_bytes <= max_free_bytes) return;
    const mode_scope unwatched(mode::simulator);
    kept_ns += the_machine().costs.host_traffic_ns(size_bytes);
}

void look() {
    kept_ns += since_look_ns();
    instructions_at_look = cudasim_work.instructions();
}

std::uint64_t pending_ns() {
    return static_cast<std::uint64_t>(kept_ns + since_look_ns());
}

std::uint64_t take_ns() {
    look();
    const auto whole_ns = static_cast<std::uint64_t>(kept_ns);
    kept_ns -= whole_ns;
    return whole_ns;
}

void round_down() {
    look();
    kept_ns = static_cast<std::uint64_t>(kept_ns);
}

pause::pause() {
    look();
    is_paused = true;
}

pause::~pause() {
    look();
    is_paused = false;
}

}  // namespace sim::host_work
