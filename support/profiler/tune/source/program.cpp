#include "tune/source/program.hpp"

#include <list>

#include "simulator/include/cudasim/probe_calls.h"
#include "simulator/simcc/declarations.hpp"
#include "tune/source/statements.hpp"

namespace tune {
namespace {

using namespace cudasim;

constexpr std::size_t max_member_count = 128;

void note_members(const code& source, std::size_t open, names& members) {
    const std::size_t close = source[open].partner;
    for (std::size_t first = open + 1, i = first; i < close; i = source.tokens().skip(i)) {
        if (source[i].is(";") && source.find({first, i}, {"operator"}) == simcc::none) {
            for (const declared_variable& each : source.variables_declared_by({first, i})) {
                if (!each.is_number) members.insert(each.name);
            }
        }
        const bool ends_function = source[i].is("{") && !source[source[i].partner + 1].is(";");
        if (source[i].is_any({";", ":"}) || ends_function) first = source.tokens().skip(i);
    }
}

void note_variables(const code& source, program_names& known) {
    const simcc::outline& outline = source.outline();
    for (const simcc::name_set* each : {&outline.host_variables, &outline.host_constants})
        for (const std::string_view name : *each) known.globals.emplace(name);
    for (std::size_t i = 0; i < source.tokens().size(); ++i) {
        if (source[i].is("__managed__")) {
            for (const auto& each : simcc::read_declaration(source.tokens(), i).variables)
                known.managed_variables.emplace(source[each.name].text);
        }
        if (!source[i].is_any({"struct", "class"})) continue;
        const std::size_t open = source.find({i, source.tokens().size()}, {"{", ";", ")", "="});
        if (source[open].is("{") && source[open].partner != simcc::none)
            note_members(source, open, known.members);
    }
}

// By name alone, so a function's namesakes count with it.
void note_gpu_functions(const std::list<code>& sources, program_names& known) {
    for (std::size_t count = -1; count != known.gpu_functions.size();) {
        count = known.gpu_functions.size();
        for (const code& source : sources) {
            known.gpu_functions.insert(source.gpu_macros().begin(), source.gpu_macros().end());
            for (const simcc::function& each : source.outline().functions) {
                if (each.runs_on_device() || !uses_gpu(source, {each.body, each.end}, known))
                    continue;
                if (each.is_lambda && source[each.first - 1].is("="))
                    known.gpu_functions.emplace(source[each.first - 2].text);
                if (each.name != "operator") known.gpu_functions.emplace(each.name);
            }
        }
    }
}

}  // namespace

program read_program(std::vector<source_file> files) {
    std::list<code> sources;
    program_names known;
    for (source_file& each : files) {
        each.preamble_end = sources.emplace_back(each.text).preamble_end();
        note_variables(sources.back(), known);
    }
    note_gpu_functions(sources, known);

    program whole = {std::move(files), {}, {known.members.begin(), known.members.end()}};
    whole.members.resize(std::min(whole.members.size(), max_member_count));
    for (std::size_t file = 0; const code& source : sources) {
        if (whole.files[file].path.extension() != ".c")
            find_places(source, file, known, whole.places);
        ++file;
    }
    return whole;
}

std::string text_of_path(const program& whole, const place& where, std::uint64_t path) {
    if (const expression* start = expression_at(where, path)) return start->text;
    std::string text = text_of_path(whole, where, path >> probe_step_bits);
    if (text.find_first_of(" *&+") != text.npos || text.starts_with('(')) text = '(' + text + ')';
    const unsigned step = path % probe_arrow;
    if (step >= probe_element && step < probe_member)
        return text + '[' + std::to_string(step - probe_element) + ']';
    return text + ((path & probe_arrow) != 0 ? "->" : ".") +
           (step == probe_data   ? "data()"
            : step == probe_size ? "size()"
            : step == probe_get  ? "get()"
                                 : whole.members.at(step - probe_member));
}

std::optional<std::string> guard_of_path(const program& whole, const place& where,
                                         std::uint64_t path) {
    std::string guard;
    for (; expression_at(where, path) == nullptr; path >>= probe_step_bits) {
        if ((path & probe_arrow) == 0) continue;
        guard.insert(
            0, text_of_path(whole, where, path >> probe_step_bits) + (guard.empty() ? "" : " && "));
    }
    if (!guard.empty() && expression_at(where, path)->may_be_unset) return std::nullopt;
    return guard;
}

const expression* expression_at(const place& where, std::uint64_t path) {
    return path >> probe_step_bits == 0 ? &where.expressions.at(path - 1) : nullptr;
}

}  // namespace tune
