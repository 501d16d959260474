// A program's flags. CLI11 does the work, and stays behind this header because every source that
// includes it takes five to ten seconds to compile.
#pragma once

#include <functional>
#include <memory>
#include <string>
#include <type_traits>
#include <vector>

namespace CLI {
class App;
}

namespace cli {

enum class takes { one_value, required_value, optional_value, list };

struct flag {
    std::string name;
    std::string help;
    std::string type = {};   // what --help calls its value
    std::string usual = {};  // the default that --help shows, and what an optional value stands for
    takes values = takes::one_value;
    std::vector<std::string> excludes = {};  // flags that were added before it
};

// Is given each value as it was typed, and refuses one by throwing.
using store = std::function<void(const std::string&)>;

// A flag's last value counts, so that a command can be rerun with one changed by adding it.
class command_line {
public:
    explicit command_line(const std::string& description);
    ~command_line();

    void add(const flag& next, const store& keep);
    void add_choice(flag next, const std::vector<std::string>& choices, const store& keep);
    void add_switch(const flag& next, bool& value);

    // `value` holds the default now, and the user's choice after parse().
    template <class Number>
    void add_number(flag next, Number& value, double least, double most) {
        add_number(std::move(next), {least, most, std::is_integral_v<Number>}, value,
                   [&value](double number) { value = static_cast<Number>(number); });
    }

    // Ends the program after --help, and with status 2 after explaining a bad flag.
    void parse(int argc, const char* const* argv);

    bool was_given(const std::string& name) const;

private:
    struct range {
        double least;
        double most;
        bool is_whole;
    };
    void add_number(flag next, range allowed, double usual,
                    const std::function<void(double)>& keep);

    std::unique_ptr<CLI::App> app_;
};

}  // namespace cli
