// Places in the program. Noting one is cheap; turning it into a file and a line runs addr2line,
// and so is left until a diagnosis or the end of the trace needs it.
#pragma once

#include <cstdint>
#include <map>
#include <string>
#include <vector>

#include "trace/record.hpp"

namespace sim {

using site_id = std::uint32_t;

struct stack_frame {
    std::string file = {};
    int line = 0;
    int mark = 0;               // see call_table.hpp
    std::string function = {};  // with its parameters
    bool is_library = false;
    bool is_shown = false;  // in the trace and in diagnoses
};

class site_table {
public:
    // The calling thread's stack. A kernel's stack ends at the kernel, so `outer` continues it.
    site_id here(site_id outer = 0);

    // The call that returns to `code`, somewhere inside `outer`.
    site_id at(const void* code, site_id outer);

    // "file:line" for each frame that is the program's own, innermost first.
    std::vector<std::string> lines_of(site_id site);

    // Where the innermost of those frames will go on. 0 if there is none.
    std::uintptr_t code_of(site_id site);

    // All of its frames, innermost first.
    std::vector<stack_frame> path_of(site_id site);

    std::vector<trace::site> resolve_all();

private:
    using stack = std::vector<std::uintptr_t>;

    site_id intern(stack frames, site_id outer);
    void look_up(const stack& addresses);
    void look_up_in(const std::string& object, std::uintptr_t base, const stack& addresses);
    trace::site resolve(site_id site);

    std::map<stack, site_id> ids_;
    std::vector<const stack*> stacks_;                          // by id, less one
    std::map<std::uintptr_t, std::vector<stack_frame>> lines_;  // more than one where inlined
};

// A name for the program's own file, and what to take from an address to get its offset there.
std::string program_file();
std::uintptr_t program_base();

// From now on, the shared object that has been opened under this name is part of the program.
void add_module(const std::string& file);

// True in the program's own file and its modules, as against a shared library.
bool is_in_program(std::uintptr_t address);

// A loaded part of a file.
struct segment {
    std::uintptr_t begin;
    std::uintptr_t size_bytes;

    bool contains(std::uintptr_t address) const { return address - begin < size_bytes; }
};

// The one of the program or of a module that holds this address. Empty if none does.
segment segment_holding(std::uintptr_t address);

// True for constants and string literals, which nvcc would have copied to the device.
bool is_read_only(std::uintptr_t address);

}  // namespace sim
