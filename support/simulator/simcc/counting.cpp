#include "simulator/simcc/counting.hpp"

#include <algorithm>
#include <cctype>
#include <cstddef>
#include <map>
#include <utility>

#include "simulator/machine/counted_work.hpp"
#include "simulator/simcc/instructions.hpp"

namespace simcc {
namespace {

using sim::counted_work;

// The counting leaves the flags alone, so it can stand at the start of any basic block.
#if defined(__x86_64__)
constexpr auto read_instruction = x86_instruction;
const std::vector<std::string> free_registers = {"r11"};

// A module learns where the counters are only when it is opened.
const std::string module_register = "r10";

std::string addition(std::size_t offset_bytes, std::uint64_t amount, bool is_in_module) {
    const std::string offset = std::to_string(offset_bytes);
    const std::string counter =
        is_in_module ? "%fs:" + offset + "(%r10)" : "%fs:cudasim_work@tpoff+" + offset;
    return (is_in_module ? "\tmovq cudasim_work@gottpoff(%rip), %r10\n\tmovq " : "\tmovq ") +
           counter + ", %r11\n\tleaq " + std::to_string(amount) + "(%r11), %r11\n\tmovq %r11, " +
           counter + "\n";
}

// The assembler makes each jump as long as it has to be.
const std::vector<std::string> far_jump_flags = {};

std::string with_far_jump(std::string_view line) {
    return std::string(line);
}
#elif defined(__aarch64__)
constexpr auto read_instruction = arm_instruction;
const std::vector<std::string> free_registers = {"x14", "x15"};
const std::string module_register = "x15";

std::string addition(std::size_t offset_bytes, std::uint64_t amount, bool is_in_module) {
    const std::string counter = "[x14, " + std::to_string(offset_bytes) + "]\n";
    const std::string to_counters = is_in_module
                                        ? "\tadrp x15, :gottprel:cudasim_work\n\tldr x15, [x15, "
                                          "#:gottprel_lo12:cudasim_work]\n\tadd x14, x14, x15\n"
                                        : "\tadd x14, x14, #:tprel_hi12:cudasim_work, lsl "
                                          "#12\n\tadd x14, x14, #:tprel_lo12_nc:cudasim_work\n";
    return "\tmrs x14, tpidr_el0\n" + to_counters + "\tldr x15, " + counter + "\tadd x15, x15, " +
           std::to_string(amount / 4096) + ", lsl #12\n" + "\tadd x15, x15, " +
           std::to_string(amount % 4096) + "\n\tstr x15, " + counter;
}

// g++ has chosen its shortest jumps before the counting makes the code longer. An entry in a table
// of jumps may be one byte, and a test of one bit reaches only 32 KiB.
const std::vector<std::string> far_jump_flags = {"-fno-jump-tables"};

std::string with_far_jump(std::string_view line) {
    const bool is_on_zero = line.starts_with("\ttbz\t");
    if (!is_on_zero && !line.starts_with("\ttbnz\t")) return std::string(line);
    const std::size_t first = line.find('\t', 1);
    const std::size_t label = line.rfind(',') + 1;
    return (is_on_zero ? "\ttbnz" : "\ttbz") + std::string(line.substr(first, label - first)) +
           " . + 8\n\tb\t" + std::string(line.substr(label));
}
#else
#error "simcc counts the instructions of x86-64 and of 64-bit Arm only"
#endif

class basic_block {
public:
    explicit basic_block(std::string_view label = {}) : label_(label) {}

    void add(const instruction& next, std::string_view operands) {
        is_loop_ = next.role == role::branch && !label_.empty() && operands.ends_with(label_);
        // g++ borrows the register to probe a large stack frame.
        is_countable_ &= operands.find(free_registers[0]) == operands.npos;
        if (next.role == role::loop_control || is_loop_) ++control_count_;

        gpu_cost& sum = next.role == role::sum       ? sums_
                        : next.role == role::product ? products_
                                                     : rest_;
        sum.instructions += next.cost.instructions;
        sum.doubles += next.cost.doubles;
        sum.specials += next.cost.specials;
    }

    // The assembly that counts one pass through it. Empty if there is nothing to count.
    std::string counting(unsigned path, bool is_in_module) const {
        constexpr unsigned whole = counted_work::per_instruction;
        std::uint64_t quarters =
            whole * (rest_.instructions + std::max(sums_.instructions, products_.instructions));
        // nvcc unrolls a simple loop four times.
        if (is_loop_) quarters -= (whole - 1) * std::min(control_count_, rest_.instructions);
        const std::uint64_t doubles = rest_.doubles + std::max(sums_.doubles, products_.doubles);

        if (quarters == 0 || !is_countable_) return "";
        std::string code = addition(path * sizeof(std::uint64_t), quarters, is_in_module);
        if (doubles != 0)
            code += addition(offsetof(counted_work, doubles), whole * doubles, is_in_module);
        if (rest_.specials != 0)
            code +=
                addition(offsetof(counted_work, specials), whole * rest_.specials, is_in_module);
        return code;
    }

private:
    std::string_view label_;
    gpu_cost products_;
    gpu_cost sums_;
    gpu_cost rest_;
    unsigned control_count_ = 0;
    bool is_loop_ = false;
    bool is_countable_ = true;
};

// g++ 14 gives an empty endless loop no source line, and a diagnosis needs one. It gets that of the
// branch that leads to it.
class endless_loops {
public:
    // For each line of the assembly, in order. Returns what is to stand before it.
    std::string line_for(std::string_view line) {
        if (line.starts_with("\t.loc "))
            place_ = line.substr(0, line.find(' ', line.find(' ', 6) + 1));
        if (line.starts_with(".L") && std::isdigit(line[2]) != 0)
            label_ = line.substr(0, line.size() - 1);
        if (line.size() < 2 || line[0] != '\t' || std::isalpha(line[1]) == 0) return "";
        const std::string_view target = line.substr(line.find_last_of("\t ") + 1);
        const bool is_endless = std::exchange(label_, {}) == target;
        if (!target.starts_with(".L") || place_.empty()) return "";
        const std::string_view first_place = places_.try_emplace(target, place_).first->second;
        return is_endless ? std::string(first_place) + '\n' : "";
    }

private:
    std::string_view place_;  // the latest .loc, with its file and line
    std::string_view label_;  // that no instruction has followed yet
    std::map<std::string_view, std::string_view> places_;  // of the first jump to each label
};

// Not a label such as .LBB4, which only marks a place for the debugger.
bool is_jump_target(std::string_view line) {
    return line.starts_with(".L") ? std::isdigit(line[2]) != 0 || line.starts_with(".LPSR")
                                  : line.ends_with(':');
}

}  // namespace

std::vector<std::string> counting_flags(const options& chosen) {
    std::vector<std::string> flags = far_jump_flags;
    if (chosen.action == action::make_module) flags.push_back("-ffixed-" + module_register);
    for (const std::string& each : free_registers) flags.push_back("-ffixed-" + each);
    return flags;
}

std::string with_counting(std::string_view assembly, const options& chosen) {
    std::string result;
    basic_block block;
    std::size_t first_instruction = result.npos;  // of the block, in `result`
    unsigned path = 0;
    bool is_inline_assembly = false;
    endless_loops loops;
    const auto begin_block = [&](std::string_view label) {
        const std::string code = block.counting(path, chosen.action == action::make_module);
        if (!code.empty()) {
            result.insert(first_instruction, code);
            path = (path + 1) % counted_work::path_count;
        }
        block = basic_block(label);
        first_instruction = result.npos;
    };

    while (!assembly.empty()) {
        const std::string_view line = assembly.substr(0, assembly.find('\n'));
        assembly.remove_prefix(std::min(line.size() + 1, assembly.size()));
        result += loops.line_for(line);
        if (line == "#APP" || line == "#NO_APP") is_inline_assembly = line == "#APP";
        const bool is_instruction =
            line.size() > 1 && line[0] == '\t' && std::isalpha(line[1]) != 0;
        // An indirect jump must land on one of these.
        const bool is_landing =
            line.starts_with("\tendbr") || line.starts_with("\thint") || line.starts_with("\tbti");
        if (is_inline_assembly || !is_instruction || is_landing) {
            if (!is_inline_assembly && is_jump_target(line))
                begin_block(line.substr(0, line.size() - 1));
            result.append(line).push_back('\n');
            continue;
        }
        const std::size_t gap = std::min(line.find_first_of("\t ", 1), line.size());
        const std::string_view operands = line.substr(std::min(gap + 1, line.size()));
        instruction next =
            read_instruction(line.substr(1, gap - 1), operands, chosen.has_fast_math);
        if (next.role == role::product && !chosen.fuses) next.role = role::other;
        first_instruction = std::min(first_instruction, result.size());
        result.append(with_far_jump(line)).push_back('\n');
        block.add(next, operands);
        if (next.role == role::branch) begin_block({});
    }
    begin_block({});
    return result;
}

}  // namespace simcc
