// A plan or a result on disk: a line that names its format, and then quoted texts. Unlike JSON's
// strings, those can hold any byte, as paths and students' output do.
#pragma once

#include <filesystem>
#include <string>
#include <vector>

namespace tasks {

struct quoted_file {
    std::string first_line;
    std::size_t texts_per_line;
    std::string remedy;  // for a file of another format

    void write(const std::filesystem::path& path, const std::vector<std::string>& texts) const;

    // Gives whole lines, and at least one, or else refuses the file.
    std::vector<std::string> read(const std::filesystem::path& path) const;

    // Throws std::runtime_error, with the remedy.
    [[noreturn]] void refuse(const std::filesystem::path& path) const;
};

}  // namespace tasks
