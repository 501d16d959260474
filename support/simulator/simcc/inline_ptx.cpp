#include "simulator/simcc/inline_ptx.hpp"

#include <cctype>

namespace simcc {
namespace {

// Of an instruction with no spaces or semicolon. Empty if it has none.
std::string equivalent_of(const std::string& instruction) {
    const std::string lane =
        "((threadIdx.x + blockDim.x * (threadIdx.y + blockDim.y * threadIdx.z)) % 32)";
    std::map<std::string, std::string> known = {
        {"trap", "__trap()"},
        {"membar.cta", "__threadfence_block()"},
        {"membar.gl", "__threadfence()"},
        {"membar.sys", "__threadfence_system()"},
        {"bar.sync0", "__syncthreads()"},
        {"mov.u64%0,%%clock64", "clock64()"},
        {"mov.u32%0,%%clock", "unsigned(clock64())"},
        {"mov.u32%0,%%laneid", lane},
        {"mov.u32%0,%%lanemask_eq", "1U << " + lane},
        {"mov.u32%0,%%lanemask_lt", "~(~0U << " + lane + ")"},
        {"mov.u32%0,%%lanemask_le", "~(~1U << " + lane + ")"},
        {"mov.u32%0,%%lanemask_ge", "~0U << " + lane},
        {"mov.u32%0,%%lanemask_gt", "~1U << " + lane}};
    return known[instruction];
}

}  // namespace

bool rewrite_inline_ptx(token_list& tokens, std::size_t index) {
    const std::size_t open = tokens[index + 1].is("(") ? index + 1 : index + 2;
    if (!tokens[open].is("(") || tokens[open].partner == none) return false;
    std::string instruction;
    std::size_t next = open + 1;
    for (; tokens[next].kind == token_kind::literal; ++next) {
        const std::string_view text = tokens[next].text;
        for (std::size_t i = 0; i < text.size(); ++i) {
            if (text[i] == '\\') {
                ++i;
            } else if (std::isspace(text[i]) == 0 && text[i] != '"' && text[i] != ';') {
                instruction += text[i];
            }
        }
    }
    // nvcc also takes a special register with one %, and any type of the same size.
    if (instruction.starts_with("mov.") && instruction.size() > 11) {
        if (instruction[11] != '%') instruction.insert(instruction.begin() + 11, '%');
        if (instruction[4] == 's' || instruction[4] == 'b') instruction[4] = 'u';
    }
    const std::string equivalent = equivalent_of(instruction);
    const std::size_t output = next + 2;  // as in : "=r"(lane)
    const bool has_output = instruction.starts_with("mov.");
    if (equivalent.empty() || (has_output && !tokens[output].is("("))) return false;

    tokens.erase(index, has_output ? output : tokens.skip(open));
    if (has_output) tokens.erase(tokens.skip(output), tokens.skip(open));
    tokens.insert_before(tokens.skip(open), (has_output ? " = " : " ") + equivalent);
    return true;
}

}  // namespace simcc
