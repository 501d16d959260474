// The rule on ordinary host memory, which goes by the driver's list and not by the trace.

#include <algorithm>
#include <set>
#include <sstream>

#include "system/process.hpp"
#include "workbook/grading/grading.hpp"
#include "workbook/grading/program.hpp"

namespace grading {
namespace {

struct leak {
    int trial = 0;
    std::uint64_t size_bytes = 0;
    std::vector<std::uint64_t> calls;
};

std::vector<leak> leaks_in(const std::string& list) {
    std::vector<leak> leaks;
    for (const std::string& line : lines_of(list)) {
        std::istringstream fields(line);
        leak& next = leaks.emplace_back();
        fields >> next.trial >> next.size_bytes >> std::hex;
        for (std::uint64_t call = 0; fields >> call;) next.calls.push_back(call);
    }
    return leaks;
}

// The simulator's wrappers of malloc and new, and the C++ library.
bool passes_on(const std::string& function, const std::string& place) {
    return function.starts_with("__wrap_") ||
           (function.starts_with("sim::") && function.find("::allocate(") != function.npos) ||
           place.find("/include/c++/") != place.npos;
}

// "folder/file.cu:31" for each call, but for those that only pass a request on.
std::map<std::uint64_t, std::string> lines_of_calls(const std::vector<leak>& leaks) {
    std::set<std::string> addresses;
    for (const leak& each : leaks) {
        for (const std::uint64_t call : each.calls)
            addresses.insert((std::ostringstream() << std::hex << call).str());
    }
    std::vector<std::string> command = {"addr2line", "-afiC", "-e", variable(program_variable)};
    command.insert(command.end(), addresses.begin(), addresses.end());

    std::map<std::uint64_t, std::string> lines;
    std::uint64_t call = 0;
    std::istringstream answer(os::run(command).output);
    // An address is followed by two lines for each frame: its function, and its place.
    for (std::string line, place; std::getline(answer, line);) {
        if (line.starts_with("0x")) {
            call = std::stoull(line, nullptr, 16);
        } else if (std::getline(answer, place) && !passes_on(line, place)) {
            lines.try_emplace(call, place.substr(0, place.find(" (discriminator")));
        }
    }
    return lines;
}

}  // namespace

// A block that is allocated once and kept to the end is no leak, so a line must lose memory in
// more than one trial.
void require_no_host_leaks() {
    // The latest run will do, on whichever platform.
    if (!std::filesystem::exists(trace_of(variable(program_variable)))) observations();
    const std::vector<leak> leaks =
        leaks_in(report_from(variable(program_variable), driver::leaks_suffix));
    if (leaks.empty() || leaks.front().trial == leaks.back().trial) return;

    const std::map<std::uint64_t, std::string> lines = lines_of_calls(leaks);
    std::map<std::string, std::map<int, std::uint64_t>> lost_bytes;  // by line and by trial
    for (const leak& each : leaks) {
        const auto call =
            std::ranges::find_if(each.calls, [&](auto at) { return lines.contains(at); });
        if (call != each.calls.end()) lost_bytes[lines.at(*call)][each.trial] += each.size_bytes;
    }
    for (const auto& [line, by_trial] : lost_bytes) {
        require(by_trial.size() == 1 || !is_students_file(line.substr(0, line.rfind(':'))),
                {"host memory leaked", "every allocation is freed",
                 size_text(by_trial.begin()->second) + " left by one trial, and more by the next",
                 "Nothing frees what " + line.substr(line.rfind('/') + 1) +
                     " allocates. `new` needs its `delete`, and malloc its free."});
    }
}

}  // namespace grading
