// Builds and runs programs as a student would.
#pragma once

#include <algorithm>
#include <map>
#include <sstream>

#include "testing/testing.hpp"

namespace testing {

using words = strings;

inline words split(const std::string& text) {
    std::istringstream stream(text);
    words all;
    for (std::string word; stream >> word;) all.push_back(word);
    return all;
}

inline words lines_of(const std::string& text) {
    std::istringstream stream(text);
    words all;
    for (std::string line; std::getline(stream, line);) all.push_back(line);
    return all;
}

inline fs::path test_file(const std::string& name) {
    return root_folder() / "support/simulator/tests" / name;
}

inline void require_cccl() {
    if (!fs::exists(build_folder() / "include/cccl/thrust")) SKIP("CCCL is not installed");
}

// Everything happens in a scratch folder.
class workbench : public os::scratch_folder {
public:
    os::process_result try_simcc(words arguments) const {
        arguments.insert(arguments.begin(), build_folder() / "bin/simcc");
        return os::run(arguments, {.directory = path()});
    }

    // It must succeed, and say nothing.
    void simcc(const words& arguments) const { CHECK(passed(try_simcc(arguments)).errors == ""); }

    // These two write `source` to mine.cu. The first builds a.out of it, and the second an object.
    void build(const std::string& source, words more = {}) const {
        os::write_file(path() / "mine.cu", source);
        more.emplace_back("mine.cu");
        simcc(more);
    }
    os::process_result try_compile(const std::string& source) const {
        os::write_file(path() / "mine.cu", source);
        return try_simcc({"-c", "mine.cu"});
    }

    // Words with an = are for the environment, and the others are arguments.
    os::process_result run(const words& settings = {}, const std::string& program = "a.out") const {
        words command = {path() / program};
        os::process_options options = {.directory = path(), .time_limit = std::chrono::minutes(2)};
        for (const char* name : {"PLATFORM", "GPU", "DEVICES", "DEVICE_MEMORY", "HOST_MEMORY",
                                 "DIRTY_MEMORY", "REVERSE_THREADS", "SKIP_REPEATS", "FAIL",
                                 "BLOCK_SECONDS", "PROGRAM_SECONDS", "TRACE", "COUNTS"}) {
            options.environment[std::string("SIM_") + name] = std::nullopt;
        }
        for (const std::string& word : settings) {
            const std::size_t equals = word.find('=');
            if (equals == word.npos) command.push_back(word);
            if (equals != word.npos)
                options.environment[word.substr(0, equals)] = word.substr(equals + 1);
        }
        return os::run(command, options);
    }
};

// Has a.out of that test file, which is built once for all tests.
inline const workbench& bench_with(const std::string& name) {
    static std::map<std::string, workbench> all;
    const workbench& bench = all[name];
    if (!fs::exists(bench / "a.out")) bench.simcc({test_file(name)});
    return bench;
}

}  // namespace testing
