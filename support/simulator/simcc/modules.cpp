#include "simulator/simcc/modules.hpp"

#include "simulator/machine/module_heading.hpp"

namespace simcc {
namespace {

std::string parameters_without_defaults(const token_list& tokens, std::size_t open) {
    std::string kept;
    bool is_in_default = false;
    for (std::size_t i = open + 1, end = 0; i < tokens[open].partner; i = end) {
        const bool has_angles = tokens[i].is("<") && tokens.closing_angle(i) != none;
        end = has_angles ? tokens.closing_angle(i) + 1 : tokens.skip(i);
        is_in_default = tokens[i].is("=") || (is_in_default && !tokens[i].is(","));
        if (!is_in_default) kept += " " + tokens.join(i, end);
    }
    std::ranges::replace(kept, '\n', ' ');
    return kept;
}

}  // namespace

std::string with_device_as_default(token_list& tokens) {
    const outline source(tokens);
    for (const std::size_t first : source.unmarked) tokens.insert_before(first, " __device__ ");
    return tokens.edited_source();
}

void export_kernels(token_list& tokens, const outline& source) {
    for (const function& each : source.functions) {
        if (each.space != space::kernel || each.is_lambda) continue;
        tokens.insert_after(
            each.body, " struct cudasim_tag {}; (void)&::cudasim::is_exported<cudasim_tag, void(" +
                           parameters_without_defaults(tokens, each.parameters) + ")>;");
    }
}

std::string module_text(std::string_view assembly, std::string_view shared_object) {
    std::string text = sim::module_heading;
    // The label is followed by a line such as "\t.quad\t_Z5scaleIfEvPT_".
    for (std::size_t at = 0; (at = assembly.find("\ncudasim_lowered_", at + 1)) != assembly.npos;) {
        const std::size_t colon = assembly.find(':', at);
        const std::size_t end = assembly.find('\n', colon + 2);
        const std::size_t symbol = assembly.rfind('\t', end) + 1;
        text.append(assembly.substr(at + 1, colon - at - 1)).append(" ");
        text.append(assembly.substr(symbol, end + 1 - symbol));
    }
    text += "object ";
    constexpr std::string_view digits = "0123456789abcdef";
    for (const unsigned char each : shared_object) text += {digits[each / 16], digits[each % 16]};
    return text + ";\n";
}

}  // namespace simcc
