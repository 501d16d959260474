// Finds the definition in the source that g++ compiled into a function of its dump.
#pragma once

#include <map>
#include <unordered_map>

#include "simulator/simcc/gimple.hpp"
#include "simulator/simcc/outline.hpp"

namespace simcc {

class matcher {
public:
    matcher(const token_list& tokens, const outline& source);

    // Null for what the compiler wrote itself, such as most copy constructors. A kernel's
    // definition belongs to the lambda that the rewriter made of its body.
    const function* definition_of(const gimple::function& compiled);

private:
    const function* search(const gimple::function& compiled) const;

    const token_list& tokens_;
    std::unordered_multimap<std::string_view, const function*> by_name_;
    std::map<const gimple::function*, const function*> known_;
};

}  // namespace simcc
