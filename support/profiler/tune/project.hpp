// The user's program as something to build and run: as it is, or from changed copies of its files.
#pragma once

#include <ctime>
#include <optional>

#include "system/files.hpp"
#include "system/process.hpp"
#include "tune/source/edits.hpp"

namespace tune {

namespace fs = std::filesystem;
using words = std::vector<std::string>;

struct request {
    words compiler_words;  // simcc's options and the files
    words arguments;       // of the program
    fs::path out = "simtune-out";
    std::vector<fs::path> left_folders;  // whose headers get no hints
    bool is_in_words = false;            // for an exercise: no line, no call and no copy
};

// It has been explained already, by the compiler or by the program.
struct failed {
    int status;
};

struct run_result {
    os::process_result process;
    fs::path trace;
};

class project {
public:
    project(request asked, fs::path simcc);

    // The sources first, and then the headers that are the user's own.
    const tune::program& program() const { return program_; }

    // Each version has a name, and a folder of its own.
    fs::path folder_of(const std::string& version) const { return scratch_ / version; }

    // To go before the user's own, so that the copies of headers are found.
    words include_flags(const fs::path& copies) const;

    // Builds it as it is, or from these texts, one for each file.
    os::process_result build(const std::string& version, const std::optional<words>& texts = {},
                             const words& more_flags = {}) const;

    // Every version runs under one name, since programs print theirs.
    run_result run(const std::string& version, os::process_options options = {}) const;

    // Puts copies with these texts, and a diff, where no file of the user's is. Returns the folder.
    fs::path publish(const words& texts) const;

private:
    std::vector<source_file> find_files() const;
    std::string diff_to(const words& texts) const;

    request asked_;
    fs::path simcc_;
    std::vector<fs::path> sources_;
    fs::path root_;  // the deepest folder that holds all those
    std::vector<fs::path> include_folders_;
    tune::program program_;
    os::scratch_folder scratch_;
    std::time_t start_time_ = std::time(nullptr);
};

// The version that makes the recording: it has a probe at every place that the compiler accepts.
void build_with_probes(const project& work, const std::string& version);

}  // namespace tune
