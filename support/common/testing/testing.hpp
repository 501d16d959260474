// Catch2, and what a test needs to run programs on files of its own.
#pragma once

#include <catch2/catch_test_macros.hpp>
#include <catch2/generators/catch_generators.hpp>
#include <catch2/matchers/catch_matchers_string.hpp>

#include "system/files.hpp"
#include "system/process.hpp"
#include "testing/paths.hpp"

namespace fs = std::filesystem;
using Catch::Matchers::ContainsSubstring;
using Catch::Matchers::EndsWith;
using Catch::Matchers::StartsWith;
using strings = std::vector<std::string>;

namespace testing {

inline void write_script(const fs::path& path, const std::string& body) {
    os::write_file(path, "#!/bin/sh\n" + body + "\n");
    fs::permissions(path, fs::perms::owner_all);
}

// Ends the test case, and shows what the program printed, unless its status is 0.
inline os::process_result passed(os::process_result result) {
    INFO(result.output << result.errors);
    REQUIRE(result.status == 0);
    return result;
}

// Skips the test case unless `name` is on PATH.
inline void require_program(const std::string& name) {
    if (os::run({"sh", "-c", "command -v " + name}).status != 0) SKIP(name << " is not installed");
}

}  // namespace testing
