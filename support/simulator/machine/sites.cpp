#include "simulator/machine/sites.hpp"

#include <link.h>
#include <unistd.h>
#include <unwind.h>

#include <algorithm>
#include <array>
#include <atomic>
#include <cstdio>
#include <cstdlib>
#include <set>
#include <sstream>
#include <string_view>

#include "simulator/machine/call_table.hpp"
#include "system/process.hpp"

namespace sim {
namespace {

constexpr std::size_t max_stack_depth = 64;  // Thrust is deep, when it is not optimised

struct own_file {
    std::string name;  // empty for the program's
    std::uintptr_t base = 0;
    std::vector<segment> segments = {};
};

struct loaded_files {
    std::vector<own_file> own;  // the program, and then its modules
    std::vector<segment> read_only = {};
};

// Read with no lock, and so replaced whole. None is ever destroyed.
constinit std::atomic<const loaded_files*> latest_files = nullptr;

int note_segments(dl_phdr_info* file, std::size_t, void* data) {
    auto& files = *static_cast<loaded_files*>(data);
    // The program is always listed first.
    const auto own = files.read_only.empty()
                         ? files.own.begin()
                         : std::ranges::find(files.own.begin() + 1, files.own.end(),
                                             file->dlpi_name, &own_file::name);
    if (own != files.own.end()) *own = {own->name, file->dlpi_addr};
    for (int i = 0; i < file->dlpi_phnum; ++i) {
        const auto& header = file->dlpi_phdr[i];
        const segment range = {file->dlpi_addr + header.p_vaddr, header.p_memsz};
        const bool is_loaded = header.p_type == PT_LOAD;
        if (is_loaded && own != files.own.end()) own->segments.push_back(range);
        if ((is_loaded && !(header.p_flags & PF_W)) || header.p_type == PT_GNU_RELRO) {
            files.read_only.push_back(range);
        }
    }
    return 0;
}

void survey_files(std::vector<own_file> own) {
    auto* const found = new loaded_files{std::move(own)};
    dl_iterate_phdr(note_segments, found);
    latest_files = found;
}

const loaded_files& loaded() {
    if (latest_files == nullptr) survey_files({{""}});
    return *latest_files;
}

bool any_contains(const std::vector<segment>& segments, std::uintptr_t address) {
    return std::ranges::any_of(segments, [&](segment each) { return each.contains(address); });
}

_Unwind_Reason_Code note_frame(_Unwind_Context* context, void* data) {
    auto& frames = *static_cast<std::vector<std::uintptr_t>*>(data);
    int is_interrupted = 0;
    const std::uintptr_t address = _Unwind_GetIPInfo(context, &is_interrupted);
    // A return address belongs to the line after the call as often as not.
    if (is_in_program(address)) frames.push_back(is_interrupted ? address : address - 1);
    return frames.size() < max_stack_depth ? _URC_NO_REASON : _URC_END_OF_STACK;
}

bool is_library(std::string_view file) {
    constexpr std::array folders = {"/include/simcc/", "/include/c++/",    "/usr/include/",
                                    "/usr/lib/",       "/include/catch2/", "/include/oneapi/",
                                    "/include/cccl/",  "/lib/gcc/",        "/include/boost/",
                                    "/Eigen/src/"};
    return std::ranges::any_of(folders, [&](auto name) { return file.find(name) != file.npos; });
}

// The compiler writes most of these itself, and gives them the line of their class.
bool copies_an_object(std::string_view function) {
    const std::string_view path = function.substr(0, function.rfind('('));
    const std::string name(path.substr(path.rfind(':') + 1));
    const bool is_constructor =
        path.find(name + "::") != path.npos || path.find(name + "<") != path.npos;
    const bool takes_own_type =
        function.find(name, path.size()) != function.npos && function.ends_with("&)");
    return name == "operator=" || (is_constructor && takes_own_type);
}

int marks_in(std::string_view file) {
    int count = 0;
    for (std::size_t at = 0; (at = file.find(call_table::mark_text, at)) != file.npos; ++at)
        ++count;
    return count;
}

std::string relative_to_here(const std::string& file) {
    std::error_code ignored;
    const std::string folder = std::filesystem::current_path(ignored).string() + "/";
    const std::string path = std::filesystem::path(file).lexically_normal();
    return path.starts_with(folder) ? path.substr(folder.size()) : path;
}

}  // namespace

std::string program_file() {
    return "/proc/" + std::to_string(getpid()) + "/exe";
}

std::uintptr_t program_base() {
    return loaded().own.front().base;
}

void add_module(const std::string& file) {
    std::vector<own_file> own = loaded().own;
    own.push_back({file});
    survey_files(std::move(own));
}

bool is_in_program(std::uintptr_t address) {
    return segment_holding(address).size_bytes != 0;
}

segment segment_holding(std::uintptr_t address) {
    for (const own_file& file : loaded().own) {
        for (const segment each : file.segments)
            if (each.contains(address)) return each;
    }
    return {};
}

bool is_read_only(std::uintptr_t address) {
    return any_contains(loaded().read_only, address);
}

site_id site_table::here(site_id outer) {
    stack frames;
    _Unwind_Backtrace(note_frame, &frames);
    return intern(std::move(frames), outer);
}

site_id site_table::at(const void* code, site_id outer) {
    const auto address = reinterpret_cast<std::uintptr_t>(code);
    return is_in_program(address) ? intern({address - 1}, outer) : outer;
}

site_id site_table::intern(stack frames, site_id outer) {
    if (outer != 0) {
        const stack& callers = *stacks_.at(outer - 1);
        frames.insert(frames.end(), callers.begin(), callers.end());
    }
    const auto [entry, is_new] = ids_.try_emplace(std::move(frames), stacks_.size() + 1);
    if (is_new) stacks_.push_back(&entry->first);
    return entry->second;
}

void site_table::look_up(const stack& addresses) {
    for (const own_file& each : loaded().own) {
        stack inside = addresses;
        std::erase_if(inside, [&](std::uintptr_t at) { return !any_contains(each.segments, at); });
        look_up_in(each.name.empty() ? program_file() : each.name, each.base, inside);
    }
}

void site_table::look_up_in(const std::string& object, std::uintptr_t base,
                            const stack& addresses) {
    std::vector<std::string> command = {"addr2line", "-a", "-f", "-i", "-C", "-e", object};
    const std::size_t option_count = command.size();
    for (const std::uintptr_t address : addresses) {
        if (!lines_.try_emplace(address).second) continue;
        std::array<char, 24> hex = {};
        std::snprintf(hex.data(), hex.size(), "%zx", address - base);
        command.emplace_back(hex.data());
    }
    if (command.size() == option_count) return;

    std::istringstream answer;
    try {
        answer.str(os::run(command).output);
    } catch (const std::exception& error) {
        std::fprintf(stderr, "note: the simulator has no line numbers: %s\n", error.what());
    }
    // Each address comes back on a line, then two lines for each frame: function, and file:line.
    std::uintptr_t address = 0;
    for (std::string line, place; std::getline(answer, line);) {
        if (line.starts_with("0x")) {
            address = std::stoull(line, nullptr, 16) + base;
        } else if (std::getline(answer, place)) {
            const std::size_t colon = place.rfind(':');
            const std::string file = place.substr(0, colon);
            const int number = std::strtol(place.c_str() + colon + 1, nullptr, 10);
            const bool is_own = number != 0 && !is_library(file);
            lines_[address].push_back({is_own ? relative_to_here(file) : "", number, marks_in(file),
                                       line, !is_own, is_own && !copies_an_object(line)});
        }
    }
}

std::vector<stack_frame> site_table::path_of(site_id site) {
    const stack& addresses = *stacks_.at(site - 1);
    look_up(addresses);
    std::vector<stack_frame> path;
    for (const std::uintptr_t address : addresses)
        path.insert(path.end(), lines_[address].begin(), lines_[address].end());
    return path;
}

trace::site site_table::resolve(site_id site) {
    trace::site resolved = {.id = site};
    for (const stack_frame& each : path_of(site)) {
        if (!each.is_shown) continue;
        // Without its parameters and template arguments, which can run to pages.
        resolved.frames.push_back(
            {each.file, each.line, each.function.substr(0, each.function.find_first_of("(<", 1))});
    }
    return resolved;
}

std::vector<std::string> site_table::lines_of(site_id site) {
    std::vector<std::string> lines;
    if (site == 0) return lines;
    for (const trace::frame& each : resolve(site).frames) {
        lines.push_back(each.file + ":" + std::to_string(each.line));
    }
    return lines;
}

std::uintptr_t site_table::code_of(site_id site) {
    const stack& addresses = *stacks_.at(site - 1);
    look_up(addresses);
    for (const std::uintptr_t address : addresses) {
        if (std::ranges::any_of(lines_[address], &stack_frame::is_shown)) return address + 1;
    }
    return 0;
}

std::vector<trace::site> site_table::resolve_all() {
    std::set<std::uintptr_t> addresses;
    for (const stack* frames : stacks_) addresses.insert(frames->begin(), frames->end());
    look_up({addresses.begin(), addresses.end()});

    std::vector<trace::site> sites;
    for (site_id site = 1; site <= stacks_.size(); ++site) sites.push_back(resolve(site));
    return sites;
}

}  // namespace sim
