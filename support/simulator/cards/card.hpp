// The speeds of one card and of the host that it sits in. Cards are data: the tables in this
// folder have a row for each constant and a column for each card.
#pragma once

#include <map>
#include <string>
#include <string_view>

namespace sim {

class card {
public:
    // `choice` is a column's name, or a file with one column, as `make calibrate` writes it. That
    // column is headed by the card which it amends. Throws std::runtime_error.
    explicit card(const std::string& choice);

    const std::string& name() const { return name_; }

    // The lookup is slow, so each part of the model keeps its own constants in a structure.
    double operator[](std::string_view constant) const;

private:
    void read(const std::string& column);
    void amend(const std::string& file);

    std::string name_;
    std::map<std::string, double, std::less<>> constants_;
};

}  // namespace sim
