#include "simulator/machine/program.hpp"

#include <link.h>

#include <algorithm>
#include <initializer_list>
#include <map>
#include <sstream>
#include <string_view>
#include <utility>
#include <vector>

#include "simulator/machine/sites.hpp"
#include "system/process.hpp"

extern "C" __attribute__((weak)) const char cudasim_hides_a_write;  // see simcc/gimple.hpp

namespace sim {
namespace {

// Gives nothing if the tool cannot be run.
std::string output_of(std::vector<std::string> command) {
    command.push_back(program_file());
    try {
        return os::run(command).output;
    } catch (const std::exception&) {
        return "";
    }
}

struct symbol {
    std::uintptr_t offset;
    char type;  // as nm has it: 'a' is a source file, whose local symbols follow; 'U' is imported
    std::string name;
};

const std::vector<symbol>& symbols() {
    static const std::vector<symbol>& all = *[] {
        constexpr std::size_t type_column = 2 * sizeof(void*) + 1;
        auto* found = new std::vector<symbol>;
        std::istringstream table(output_of({"nm", "--debug-syms", "--no-sort", "--demangle"}));
        for (std::string line; std::getline(table, line);) {
            if (line.size() <= type_column + 1) continue;
            found->push_back({line[0] != ' ' ? std::stoull(line, nullptr, 16) : 0,
                              line[type_column], line.substr(type_column + 2)});
        }
        return found;
    }();
    return all;
}

bool starts_with_any(std::string_view name, std::initializer_list<std::string_view> starts) {
    return std::ranges::any_of(starts, [&](auto start) { return name.starts_with(start); });
}

std::vector<std::string>& watched_modules() {
    static auto& files = *new std::vector<std::string>;
    return files;
}

// The ones that it may load are those that watch/synchronisation.cpp covers, or that never wait.
bool loads_other_library() {
    const auto is_other = [](dl_phdr_info* file, std::size_t, void*) -> int {
        const std::string_view path = file->dlpi_name;
        return !path.empty() && std::ranges::count(watched_modules(), path) == 0 &&
               !starts_with_any(path.substr(path.rfind('/') + 1),
                                {"linux-vdso", "ld-", "libc.", "libm.", "libdl.", "librt.",
                                 "libpthread.", "libgcc_s.", "libstdc++.", "libboost_context."});
    };
    return dl_iterate_phdr(is_other, nullptr) != 0;
}

// The compiler gives each file that it instruments a constructor with this name.
bool has_unwatched_file() {
    int unwatched_count = 0;
    bool has_watched = false;
    bool is_counted = false;
    for (const symbol& each : symbols()) {
        if (each.type == 'a') {
            is_counted = !each.name.empty() &&
                         !starts_with_any(each.name, {"libcudasim.", "crt", "Scrt", "abi-note.",
                                                      "init.c", "elf-init.", "atexit.", "lse"});
            unwatched_count += is_counted;
        } else if (each.name.starts_with("_sub_I_00099")) {
            unwatched_count -= std::exchange(is_counted, false);
            has_watched = true;
        }
    }
    return !has_watched || unwatched_count != 0;
}

bool imports_other_channel() {
    return std::ranges::any_of(symbols(), [](const symbol& each) {
        const auto is_any = [&](std::initializer_list<std::string_view> starts) {
            return each.type == 'U' && starts_with_any(each.name, starts);
        };
        return is_any({"pipe@", "mkfifo", "socket", "eventfd", "inotify_", "flock", "lockf"}) ||
               is_any({"mq_", "msgget", "semget", "thrd_", "mtx_", "call_once", "dlopen"}) ||
               is_any({"sigwait", "sigtimedwait", "signalfd", "sigsuspend", "pause@"}) ||
               is_any({"pthread_kill", "pthread_cancel"}) ||
               is_any({"std::__future_base::_State_baseV2::_Make_ready"});  // at a thread's exit
    });
}

}  // namespace

const std::string& function_at(const void* start) {
    static auto& known = *new std::map<const void*, std::string>;
    if (known.contains(start)) return known[start];
    const std::uintptr_t offset = reinterpret_cast<std::uintptr_t>(start) - program_base();
    const auto found = std::ranges::find(symbols(), offset, &symbol::offset);
    return known[start] = found != symbols().end() ? found->name : "";
}

bool leads_to_compare_and_swap(std::uintptr_t code) {
    constexpr std::uintptr_t reach_bytes = 1024;
    const std::uintptr_t offset = code - program_base();
    const std::string listing =
        output_of({"objdump", "--disassemble", "--start-address=" + std::to_string(offset),
                   "--stop-address=" + std::to_string(offset + reach_bytes)});
    const std::size_t first_line = listing.find(">:\n");
    return listing.find("compare_exchange", first_line) < listing.find("\n\n", first_line);
}

void note_watched_module(const std::string& file) {
    watched_modules().push_back(file);
}

bool may_run_unwatched_code() {
    static const bool has_file = has_unwatched_file();
    return has_file || &cudasim_hides_a_write != nullptr || loads_other_library();
}

bool may_synchronise_unseen() {
    return loads_other_library() || has_unwatched_file() || imports_other_channel();
}

}  // namespace sim
