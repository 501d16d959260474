#include "simulator/cards/card.hpp"

#include <algorithm>
#include <filesystem>
#include <iterator>
#include <set>
#include <sstream>
#include <stdexcept>
#include <vector>

#include "system/files.hpp"
#include "text/parse.hpp"

extern "C" const char card_tables[];  // the build joins the tables into this

namespace sim {
namespace {

using row = std::vector<std::string>;

constexpr std::string_view heading = "constant";
constexpr std::string_view card_names = "p100, t4, v100, a100, h100 or gh200";
constexpr std::uintmax_t max_file_bytes = 1 << 16;

// However it was saved: with a byte order mark, any line ends, or a web page's no-break spaces.
std::vector<row> rows_of(std::string table) {
    for (const std::string_view blank : {"\uFEFF", "\u00A0"}) {
        for (std::size_t at = 0; (at = table.find(blank, at)) != table.npos;)
            table.replace(at, blank.size(), " ");
    }
    std::ranges::replace(table, '\r', '\n');
    std::vector<row> rows;
    std::istringstream lines(table);
    for (std::string line; std::getline(lines, line);) {
        std::istringstream words(line.substr(0, line.find('#')));
        row cells(std::istream_iterator<std::string>{words}, {});
        if (!cells.empty()) rows.push_back(std::move(cells));
    }
    return rows;
}

// A cell is a number, and then a letter that says where it is from.
double value_of(const std::string& constant, std::string_view cell) {
    const bool is_marked = cell.ends_with('m') || cell.ends_with('p') || cell.ends_with('a');
    const std::string_view digits = cell.substr(0, cell.size() - is_marked);
    const auto value = text::number_in<double>(digits, 1e-6, 1e9);
    // These few are counts, which the simulator divides by and allocates for.
    if (constant.find("multiprocessor") != constant.npos &&
        !text::number_in<int>(digits, constant.starts_with("threads") ? 1024 : 1, 4096)) {
        throw std::runtime_error(constant + " needs a whole number such as a GPU has, not " +
                                 std::string(cell));
    }
    if (value) return *value;
    throw std::runtime_error(constant + " needs a number above 0 and up to 1e9, such as 1.5, not " +
                             std::string(cell));
}

}  // namespace

card::card(const std::string& choice) : name_(choice) {
    read(choice);
    if (!constants_.empty()) return;
    if (!std::filesystem::is_regular_file(choice)) {
        throw std::runtime_error("SIM_GPU=" + choice + " is not understood. Use " +
                                 std::string(card_names) + ", or a file from make calibrate.");
    }
    try {
        amend(choice);
    } catch (const std::exception& error) {
        throw std::runtime_error("SIM_GPU=" + choice +
                                 " does not describe a card: " + error.what());
    }
    name_ = std::filesystem::path(choice).filename();
}

void card::read(const std::string& column) {
    std::size_t index = 0;
    for (const row& cells : rows_of(card_tables)) {
        if (cells[0] == heading) {
            index = std::find(cells.begin() + 1, cells.end(), column) - cells.begin();
            if (index == cells.size()) return;
        } else {
            constants_[cells[0]] = value_of(cells[0], cells.at(index));
        }
    }
}

void card::amend(const std::string& file) {
    if (std::filesystem::file_size(file) > max_file_bytes)
        throw std::runtime_error("it is too long");
    const std::vector<row> rows = rows_of(os::read_file(file));
    if (!rows.empty() && rows[0].size() == 2 && rows[0][0] == heading) read(rows[0][1]);
    if (constants_.empty()) {
        throw std::runtime_error("it must be UTF-8 text that starts with `constant` and one of " +
                                 std::string(card_names));
    }
    std::set<std::string> given;
    for (auto cells = rows.begin() + 1; cells != rows.end(); ++cells) {
        const auto known = constants_.find(cells->front());
        if (known == constants_.end()) throw std::runtime_error(cells->front() + " is no constant");
        if (cells->size() != 2) throw std::runtime_error(cells->front() + " needs one value");
        if (!given.insert(known->first).second)
            throw std::runtime_error(known->first + " is given twice");
        known->second = value_of(known->first, cells->back());
    }
}

double card::operator[](std::string_view constant) const {
    const auto found = constants_.find(constant);
    if (found == constants_.end()) throw std::logic_error("no card has " + std::string(constant));
    return found->second;
}

}  // namespace sim
