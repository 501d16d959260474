// Stand-ins for workloads, so that the profile can be tested with no GPU and no long build.
#pragma once

#include <filesystem>
#include <string>

#include "system/files.hpp"
#include "trace/file.hpp"

namespace mock {

inline void write_script(const std::filesystem::path& path, const std::string& body) {
    os::write_file(path, "#!/bin/sh\n" + body + "\n");
    std::filesystem::permissions(path, std::filesystem::perms::owner_all);
}

// 3 CPU and 5 GPU faults; 1000 bytes copied and 4096 migrated to the GPU; 8192 migrated back;
// 12 used in place; 2.5 ms.
inline void write_trace(const std::filesystem::path& path, bool has_paging = true) {
    constexpr auto migrate = trace::paging_effect::migrate;
    trace::writer file(path, {.platform = "linux", .has_paging = has_paging});
    file.write(trace::faults{.processor = trace::cpu, .count = 3});
    file.write(trace::faults{.processor = 0, .count = 5});
    file.write(trace::copy{.from = trace::cpu, .to = 0, .size_bytes = 1000});
    file.write(trace::paging{
        .effect = migrate, .from = trace::cpu, .to = 0, .size_bytes = 4096, .transfers = 1});
    file.write(trace::paging{
        .effect = migrate, .from = 0, .to = trace::cpu, .size_bytes = 8192, .transfers = 2});
    file.write(trace::usage{.remote_bytes = 12});
    file.finish({.elapsed_ns = 2'500'000});
}

}  // namespace mock
