#include "tasks/quoted_file.hpp"

#include <iomanip>
#include <sstream>
#include <stdexcept>

#include "system/files.hpp"

namespace tasks {

namespace fs = std::filesystem;

void quoted_file::write(const fs::path& path, const std::vector<std::string>& texts) const {
    std::ostringstream lines;
    lines << first_line << '\n';
    for (std::size_t i = 0; i < texts.size(); ++i)
        lines << std::quoted(texts[i]) << ((i + 1) % texts_per_line == 0 ? '\n' : ' ');
    os::write_file(path, lines.str());
}

std::vector<std::string> quoted_file::read(const fs::path& path) const {
    std::istringstream lines(os::read_file(path));
    std::string found;
    std::getline(lines, found);
    std::vector<std::string> texts;
    for (std::string each; lines >> std::quoted(each);) texts.push_back(each);
    if (found != first_line || texts.empty() || texts.size() % texts_per_line != 0) refuse(path);
    return texts;
}

void quoted_file::refuse(const fs::path& path) const {
    throw std::runtime_error(path.string() + " is damaged or of another version. " + remedy);
}

}  // namespace tasks
