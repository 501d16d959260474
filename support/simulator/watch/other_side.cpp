// Calls of the other side's code: mostly through an address that it took, as of a virtual function.
//
// Here a function has one address, and a class one table. On a GPU each side has its own, so what
// counts is which side's constructor stored the table in the object.

#include <cudasim/guards.h>

#include <cstring>
#include <mutex>
#include <unordered_map>

#include "simulator/executor/kernel.hpp"
#include "simulator/watch/watch.hpp"

namespace sim {
namespace {

struct builder {
    const void* table = nullptr;
    mode side = mode::host;
    const void* code = nullptr;
};

struct constructions {
    std::mutex lock;
    std::unordered_map<const void*, std::array<builder, 2>> by_table;  // the latest on each side
    std::unordered_map<const void*, builder> by_address;               // in CUDA's memory
};

// Nothing if it was this side, or may have been.
std::optional<builder> builder_on_other_side(const void* table_pointer, mode side) {
    // A __device__ variable is built by the host here, and a constant one by no code at all.
    if (is_in_program(address_of(table_pointer))) return std::nullopt;
    const void* table = *static_cast<const void* const*>(table_pointer);
    constructions& all = the_only<constructions>();
    const std::lock_guard locked(all.lock);
    const auto& [on_host, on_device] = all.by_table[table];
    const builder& other = side == mode::device ? on_host : on_device;
    if (other.table == nullptr) return std::nullopt;

    const auto in_place = all.by_address.find(table_pointer);
    if (in_place != all.by_address.end() && in_place->second.table == table) {
        return in_place->second.side != side ? std::optional(in_place->second) : std::nullopt;
    }
    // It is a copy, of which only the class is known.
    const builder& own = side == mode::device ? on_device : on_host;
    return own.table == nullptr ? std::optional(other) : std::nullopt;
}

// Where the compiler knows the function, as it does for `object.f()`, nvcc too calls it directly.
bool is_indirect_call([[maybe_unused]] const void* return_address) {
    [[maybe_unused]] const auto* code = static_cast<const unsigned char*>(return_address);
    std::int32_t last_word = 0;
    std::memcpy(&last_word, code - 4, sizeof last_word);
#if defined(__x86_64__)
    return code[-5] != 0xe8 || !is_in_program(address_of(code) + last_word);  // call rel32
#elif defined(__aarch64__)
    return (last_word & 0xfc000000) != 0x94000000;  // bl
#else
    return false;
#endif
}

const char* name_of(mode side) {
    return side == mode::device ? "a kernel" : "host code";
}

// `explain` gives the facts, and runs with the machine's lock held.
template <typename Explain>
[[noreturn]] void diagnose_call(mode side, const char* cause, const void* caller, Explain explain,
                                const char* advice) {
    site_table& sites = the_machine().sites;
    if (side == mode::device) {
        diagnose_in_kernel({cause, sites.at(caller, running.launch->site),
                            explain(current_thread_name()), advice});
    }
    const machine_access locked;
    diagnose({cause, sites.at(caller, 0), explain("Host code"), advice});
}

}  // namespace

extern "C" void __tsan_vptr_update(void** at, void* table) {
    watch({address_of(at), sizeof *at, access_kind::write, CUDASIM_CALLER});
    const builder made = {table, current_mode, CUDASIM_CALLER};
    if (made.side == mode::simulator) return;
    if (made.side == mode::device) running.is_repeatable = false;
    const mode_scope unwatched(mode::simulator);
    constructions& all = the_only<constructions>();
    const std::lock_guard locked(all.lock);
    all.by_table[table][made.side == mode::device] = made;
    if (address_space::find(address_of(at)) != nullptr) all.by_address[at] = made;
}

}  // namespace sim

using namespace sim;

void cudasim::check_virtual_call(const char* name, const void* table_pointer,
                                 const void* caller) noexcept {
    const mode side = current_mode;
    if (table_pointer == nullptr || side == mode::simulator || !is_indirect_call(caller)) return;
    const mode_scope unwatched(mode::simulator);
    if (side == mode::device) running.is_repeatable = false;
    const std::optional<builder> built = builder_on_other_side(table_pointer, side);
    if (!built) return;
    const auto explain = [&](const std::string& who) {
        const std::vector<std::string> lines =
            the_machine().sites.lines_of(the_machine().sites.at(built->code, 0));
        return std::vector{
            text(who, " calls the virtual function ", name, " of an object that ",
                 name_of(built->side), " built", lines.empty() ? "" : ", at " + lines.back(), "."),
            text("The object holds that side's table of functions, and so does a copy of its "
                 "bytes.")};
    };
    diagnose_call(
        side, "object_from_other_side", caller, explain,
        side == mode::device
            ? "build the object in a kernel, with new, or use a tag and a switch in place "
              "of virtual functions. Its plain members can be read on either side."
            : "call it in a kernel, or build the object on the host. Its plain members "
              "can be read on either side.");
}

void cudasim::check_pointer_call(const char* name, bool is_taken_on_device, const char* place,
                                 const void* caller) noexcept {
    const mode side = current_mode;
    const mode taker = is_taken_on_device ? mode::device : mode::host;
    if (side == taker || side == mode::simulator || !is_indirect_call(caller)) return;
    const mode_scope unwatched(mode::simulator);
    const auto explain = [&](const std::string& who) {
        return std::vector{text(who, " calls ", name, " through a pointer that ", name_of(taker),
                                " took, at ", place, "."),
                           text("A function's address is good only on the side that took it.")};
    };
    diagnose_call(side, "function_from_other_side", caller, explain,
                  side == mode::device
                      ? "pass a struct with a __device__ operator(). Or set a __device__ variable "
                        "to the function, and fetch that with cudaMemcpyFromSymbol."
                      : "take the address in host code.");
}

void cudasim::require_host(const char* name) noexcept {
    if (current_mode != mode::device) return;
    current_mode = mode::simulator;
    diagnose_in_kernel(
        {"host_function_on_device",
         current_device_site(),
         {text(current_thread_name(), " calls ", name, ", which is for the host only."),
          "nvcc only warns of that in a __host__ __device__ function, and leaves the call out."},
         "if it is yours, declare it __host__ __device__. If not, do that work on the host."});
}
