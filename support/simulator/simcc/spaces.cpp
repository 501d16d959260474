#include "simulator/simcc/spaces.hpp"

#include <map>
#include <tuple>

#include "simulator/simcc/calls.hpp"
#include "simulator/simcc/matching.hpp"

namespace simcc {
namespace {

using gimple::is_constructor;
using gimple::is_destructor;
using gimple::short_name;
using gimple::statement;

bool contains(std::string_view text, std::string_view part) {
    return text.find(part) != text.npos;
}

// What nvcc has versions of for the device, beside <math.h>.
bool is_c_function_for_device(std::string_view name) {
    return name.starts_with("__") ||
           token{name}.is_any({"printf", "vprintf", "malloc", "free", "alloca", "memcpy", "memset",
                               "clock", "abs", "labs", "llabs", "_Unwind_Resume"});
}

bool is_standard_function_for_device(std::string_view name, std::string_view file) {
    const token header = {file.substr(file.rfind('/') + 1)};
    return header.is_any({"cmath", "std_abs.h", "new", "initializer_list", "compare"}) ||
           (header.is("move.h") && name != "swap") || name == "is_constant_evaluated";
}

// A library may show nvcc specifiers that it does not show simcc, so it is taken on trust.
bool is_from_library(std::string_view file, bool is_system) {
    return is_system || contains(file, "/Eigen/") || contains(file, "/thrust/") ||
           contains(file, "/cub/") || contains(file, "/cuda/std/") || contains(file, "/cuda/__");
}

class checker {
public:
    checker(const token_list& tokens, const outline& source, const gimple::program& compiled,
            relaxations allowed)
        : tokens_(tokens), source_(source), compiled_(compiled), allowed_(allowed) {}

    complaints run();

private:
    // Where the program's own code is to blame, and who it is.
    struct blame {
        gimple::place at;
        const function* caller;
        bool is_in_library = false;  // the call is further down, in constexpr library code
    };

    void check_device_code(const gimple::function& compiled, const function& defined);
    void check_call_from_device(const blame& blamed, std::string_view symbol);
    void check_external_call(const blame& blamed, std::string_view symbol);
    void look_through(const blame& blamed, const gimple::function& callee);
    void refuse_host_call(const blame& blamed, const std::string& callee, std::string_view remedy);
    std::string remedy_for(const function& callee, const gimple::place& call) const;
    void check_virtual_call(const blame& blamed);
    void check_mentions(const blame& blamed, const statement& made);
    void check_library_kernel(const gimple::function& compiled);
    void check_host_code(const gimple::function& compiled, const function& defined);
    void note_dynamic_shared(const statement& made);
    void check_dynamic_shared();
    void check_lambda(const function& lambda);
    void refuse_exceptions(const gimple::place& at);

    bool is_own(const function& defined) const {
        return !is_from_library(tokens_[defined.body].file, tokens_[defined.body].is_system);
    }
    bool is_device_only(const function& defined) const;
    // The rewriter has put its versions for the two sides in one body.
    bool has_two_bodies(const function& defined) const {
        return tokens_[defined.body + 6].is("takes_device_branch");
    }
    std::string name_of(const function& defined) const;
    void complain(bool is_error, const gimple::place& at, const std::string& what,
                  std::string_view remedy);

    const token_list& tokens_;
    const outline& source_;
    const gimple::program& compiled_;
    relaxations allowed_;
    matcher matcher_{tokens_, source_};
    std::set<const gimple::function*> checked_for_device_;
    std::set<const gimple::function*> in_library_kernels_;
    std::set<const gimple::function*> looked_through_;  // for one call
    std::map<std::size_t, name_set> shared_types_;      // by the token of the array's name
    complaints found_;
    // One error and one warning for a line, in the order of the lines.
    std::map<std::tuple<bool, std::string_view, int>, std::string> complaints_;
};

complaints checker::run() {
    for (const function& each : source_.functions) check_lambda(each);
    for (const gimple::function& each : compiled_.functions()) {
        if (!allowed_.host_functors && each.title.starts_with("cudasim::run_thread<cudasim::"))
            check_library_kernel(each);
        if (!tokens_.user_files().contains(each.first_file())) continue;
        for (const statement& made : each.statements()) note_dynamic_shared(made);
        const function* defined = matcher_.definition_of(each);
        if (defined == nullptr || !is_own(*defined) || defined->space == space::unknown) continue;
        if (defined->space == space::device || defined->space == space::kernel) {
            check_device_code(each, *defined);
        } else if (!defined->is_constexpr && !has_two_bodies(*defined) &&
                   (defined->space == space::host || !contains(each.title, "<"))) {
            check_host_code(each, *defined);
        }
    }
    check_dynamic_shared();
    for (const auto& [key, message] : complaints_) {
        (std::get<bool>(key) ? found_.errors : found_.warnings).push_back(message);
    }
    return found_;
}

void checker::complain(bool is_error, const gimple::place& at, const std::string& what,
                       std::string_view remedy) {
    complaints_.try_emplace({is_error, at.file, at.line},
                            std::string(at.file) + ":" + std::to_string(at.line) +
                                (is_error ? ": error: " : ": warning: ") + what +
                                "\n  Try: " + std::string(remedy));
}

std::string checker::name_of(const function& defined) const {
    const std::string kind = defined.space == space::kernel   ? "kernel"
                             : defined.space == space::device ? "__device__"
                             : defined.space == space::both   ? "__host__ __device__"
                             : defined.is_constexpr           ? "constexpr"
                                                              : "host";
    if (defined.is_lambda) return "a " + kind + " lambda";
    if (defined.name == "operator") return "a " + kind + " operator";
    return "the " + kind + (defined.space == space::kernel ? " '" : " function '") +
           std::string(defined.name) + "'";
}

// --- Device code ---

void checker::check_device_code(const gimple::function& compiled, const function& defined) {
    if (has_two_bodies(defined) || !checked_for_device_.insert(&compiled).second) return;
    for (const statement& made : compiled.statements()) {
        const blame blamed = {made.at, &defined};
        if (defined.space != space::host) {
            if (token{made.callee}.is_any({"__cxa_throw", "__cxa_rethrow", "__cxa_begin_catch"}))
                refuse_exceptions(made.at);
            if (made.callee == "__dynamic_cast") {
                complain(true, made.at, "device code cannot use dynamic_cast",
                         "call a virtual function, or keep a tag and use static_cast.");
            }
            check_mentions(blamed, made);
        }
        const gimple::function* callee = compiled_.find(made.callee);
        // A constructor destroys its members only if it throws, which on a GPU it cannot.
        if (callee && is_destructor(callee->title) && is_constructor(compiled.title)) continue;
        looked_through_.clear();
        check_call_from_device(blamed, made.callee);
    }
    // g++ drops a handler that nothing can reach.
    for (std::size_t i = defined.body; i < defined.end && defined.space != space::host; ++i) {
        if (tokens_[i].is("try")) refuse_exceptions({tokens_[i].file, tokens_[i].line});
    }
}

void checker::refuse_exceptions(const gimple::place& at) {
    complain(
        true, at, "device code cannot throw or catch exceptions",
        "return a status, or set a flag for the host to read. To stop the kernel, use assert.");
}

void checker::check_call_from_device(const blame& blamed, std::string_view symbol) {
    if (symbol.empty()) return;
    const gimple::function* callee = compiled_.find(symbol);
    if (callee == nullptr) return check_external_call(blamed, symbol);
    if (contains(callee->title, "operator delete")) return;
    const function* defined = matcher_.definition_of(*callee);
    const std::string_view file = defined ? tokens_[defined->body].file : callee->first_file();
    if (contains(file, "/c++/")
            ? is_standard_function_for_device(gimple::base_name(callee->title), file)
            : is_from_library(file, !tokens_.user_files().contains(file))) {
        return;
    }
    if (defined == nullptr) {
        // nvcc compiles these for whichever side calls them.
        if (is_constructor(callee->title) || is_destructor(callee->title) ||
            callee->title.ends_with("operator=")) {
            look_through(blamed, *callee);
        }
        return;
    }
    if (defined->space == space::both && is_own(*defined)) check_device_code(*callee, *defined);
    if (defined->space != space::host) return;

    const std::string name = short_name(callee->title);
    if (blamed.is_in_library && !defined->is_constexpr) {
        // nvcc says nothing, and leaves the call out. Most such calls only report an error.
        if (defined->name != "allocate") return;
        complain(true, blamed.at,
                 name_of(*blamed.caller) + " uses a container that allocates in host code. " +
                     "nvcc would build it, and the kernel would trap there",
                 "use an array of fixed size, or memory that the host has allocated.");
    } else if (!defined->is_constexpr) {
        if (is_own(*defined)) found_.dropped_functions.insert(defined);
        refuse_host_call(blamed, name, remedy_for(*defined, blamed.at));
    } else if (!allowed_.constexpr_calls) {
        refuse_host_call(blamed, name,
                         "it is constexpr, so build with --expt-relaxed-constexpr. CUDA also has "
                         "its own min, max and fabs.");
    } else if (is_own(*defined)) {
        check_device_code(*callee, *defined);
    } else {
        look_through({blamed.at, blamed.caller, true}, *callee);
    }
}

void checker::look_through(const blame& blamed, const gimple::function& callee) {
    if (!looked_through_.insert(&callee).second) return;
    for (const statement& made : callee.statements()) {
        const gimple::function* next = compiled_.find(made.callee);
        if (next && is_destructor(next->title) && !is_destructor(callee.title)) continue;
        check_call_from_device(blamed, made.callee);
    }
}

void checker::check_external_call(const blame& blamed, std::string_view symbol) {
    const std::string title = gimple::demangled(symbol);
    const std::string_view name = gimple::base_name(title);
    if (blamed.is_in_library || title.starts_with("operator new") ||
        contains(title, "operator delete") || is_c_function_for_device(title)) {
        return;
    }
    if (!title.starts_with("std::") &&
        (source_.device_names.contains(name) || source_.built_in_names.contains(name))) {
        return;
    }
    for (std::size_t i = blamed.caller->body; i < blamed.caller->end; ++i) {
        if (tokens_[i].is(symbol) && tokens_[i].line == blamed.at.line)
            found_.dropped_calls.insert(i);
    }
    refuse_host_call(blamed, short_name(title),
                     title.starts_with("std::")
                         ? ""
                         : "if it is yours, declare it __device__. If it is a library's, do that "
                           "work on the host: device code has little but printf and <math.h>.");
}

std::string checker::remedy_for(const function& callee, const gimple::place& call) const {
    if (!is_own(callee)) return "";
    if (callee.is_lambda) {
        return "write [=] __device__ (...) at " + tokens_.where(callee.first) +
               " and build with --extended-lambda, or use a struct with a __device__ operator().";
    }
    // A header may be somebody else's, as the course's are.
    const std::string_view file = tokens_[callee.body].file;
    if (file != call.file && !file.ends_with(".cu")) {
        return "take the call out of this line, and do that work on the host. If you wrote the "
               "function, you can declare it __host__ __device__ instead.";
    }
    return "put __device__ before it at " + tokens_.where(callee.parameters) +
           ", or __host__ __device__ if the host calls it too.";
}

// nvcc only warns if the caller is for the host too, and then leaves the call out of the kernel.
void checker::refuse_host_call(const blame& blamed, const std::string& callee,
                               std::string_view remedy) {
    const space side = blamed.caller->space;
    const bool is_error = side == space::device || side == space::kernel;
    complain(is_error, blamed.at,
             name_of(*blamed.caller) + " calls " + callee + ", which is for the host only" +
                 (is_error ? "" : ". A kernel that gets here goes wrong on a GPU"),
             remedy.empty() ? "do without it, or do that work on the host. Device code has arrays, "
                              "printf and <math.h>, but little of the standard library."
                            : remedy);
}

// The dump has only its place in the table, so the line must give its name.
void checker::check_virtual_call(const blame& blamed) {
    for (std::size_t i = blamed.caller->body; i < blamed.caller->end; ++i) {
        const std::string_view name = tokens_[i].text;
        if (tokens_[i].line == blamed.at.line && tokens_[i + 1].is("(") && name != "operator" &&
            source_.virtual_functions.contains(name) && !source_.device_names.contains(name) &&
            !source_.classes.contains(name) && !tokens_[i].is_system) {
            refuse_host_call(blamed, "the virtual function '" + std::string(name) + "'",
                             "declare it __device__, in the base class and in each override.");
        }
    }
}

void checker::check_mentions(const blame& blamed, const statement& made) {
    for (const gimple::mention& used : made.mentions) {
        if (used.symbol == "OBJ_TYPE_REF") check_virtual_call(blamed);
        if (used.symbol.starts_with("_ZZ")) continue;
        if (const gimple::function* pointed_to = compiled_.find(used.symbol)) {
            if (!is_destructor(pointed_to->title)) check_call_from_device(blamed, used.symbol);
            continue;
        }
        const std::string title = gimple::demangled(used.symbol);
        const std::string_view name = gimple::base_name(title);
        if (contains(title, " for ") || source_.device_names.contains(name)) continue;
        const std::string deed = name_of(*blamed.caller) + " uses " + short_name(title);
        if (source_.host_constants.contains(name)) {
            // Its value is there for both sides, and so is a constant expression that uses it.
            const gimple::function* callee = compiled_.find(made.callee);
            const bool is_passed =
                used.is_address && made.uses_variable && callee && !is_constructor(callee->title) &&
                !callee->title.ends_with("operator=") && !callee->title.starts_with("cudasim::");
            if (!used.has_variable_index && !is_passed) continue;
            complain(true, made.at,
                     deed + " by its address, and that constant exists only on the host",
                     "declare it __device__ as well, or use a local copy.");
        } else if (source_.host_variables.contains(name)) {
            complain(true, made.at, deed + ", which is a host variable",
                     "pass it as an argument, or declare it __device__, __managed__ or constexpr.");
        }
    }
}

// Follows the calls from one of Thrust's kernels to the lambdas and operators that it was given.
void checker::check_library_kernel(const gimple::function& compiled) {
    if (!in_library_kernels_.insert(&compiled).second) return;
    const bool may_be_own = tokens_.user_files().contains(compiled.first_file());
    const function* defined = may_be_own ? matcher_.definition_of(compiled) : nullptr;
    if (defined == nullptr || !is_own(*defined)) {
        for (const statement& made : compiled.statements()) {
            if (const auto* callee = compiled_.find(made.callee)) check_library_kernel(*callee);
        }
    } else if (defined->space == space::both) {
        check_device_code(compiled, *defined);
    } else if (defined->space == space::host && !defined->is_constexpr &&
               defined->name == "operator" && !compiled.title.ends_with("operator=")) {
        const token& at = tokens_[defined->parameters];
        complain(true, {at.file, at.line},
                 "an algorithm on the device calls " + name_of(*defined) +
                     ", which is for the host only",
                 defined->is_lambda
                     ? "write [=] __device__ (...), and build with --extended-lambda."
                     : "put __host__ __device__ before it.");
    }
}

// --- Host code ---

bool checker::is_device_only(const function& defined) const {
    if (!is_simulator_header(tokens_[defined.body].file) || defined.specifier != none)
        return defined.space == space::device;
    return defined.name.starts_with("__") || tokens_[defined.body].file.ends_with("/atomics.h");
}

void checker::check_host_code(const gimple::function& compiled, const function& defined) {
    for (const statement& made : compiled.statements()) {
        if (defined.space == space::both && made.callee == "__cxa_throw")
            refuse_exceptions(made.at);
        const gimple::function* callee = compiled_.find(made.callee);
        const function* target = callee ? matcher_.definition_of(*callee) : nullptr;
        if (target == nullptr || !is_device_only(*target)) continue;
        if (target->is_constexpr && allowed_.constexpr_calls) continue;
        // A launch copies and destroys its arguments without these.
        if (is_destructor(callee->title) ||
            (is_constructor(callee->title) && contains(made.callee, "ERKS"))) {
            continue;
        }
        complain(true, made.at,
                 name_of(defined) + " calls " + short_name(callee->title) +
                     ", which is for the device only",
                 is_own(*target)
                     ? "put __host__ __device__ before it at " + tokens_.where(target->parameters) +
                           ", or call it from a kernel."
                     : "call it from a kernel or a __device__ function.");
    }
}

// --- Declarations ---

// The rewriter sets each array from a conversion whose symbol holds the element's type.
void checker::note_dynamic_shared(const statement& made) {
    if (!made.callee.starts_with("_ZNK7cudasim14dynamic_sharedcv")) return;
    std::size_t declared = none;
    for (const dynamic_shared_array& each : source_.dynamic_shared_arrays) {
        const token& name = tokens_[each.name];
        if (name.file == made.at.file && name.line == made.at.line && name.column <= made.at.column)
            declared = each.name;
    }
    shared_types_[declared].insert(made.callee);
}

void checker::check_dynamic_shared() {
    std::map<std::string, std::size_t> first_by_name;
    for (const dynamic_shared_array& each : source_.dynamic_shared_arrays) {
        const token& name = tokens_[each.name];
        const name_set& types = shared_types_[each.name];
        if (types.empty()) continue;
        const std::size_t first =
            first_by_name.try_emplace(each.scope + " " + std::string(name.text), each.name)
                .first->second;
        if (types.size() == 1 && types == shared_types_[first]) continue;
        complain(
            true, {name.file, name.line},
            "extern __shared__ '" + std::string(name.text) + "' has another type " +
                (types.size() > 1 ? "in another instance of this template"
                                  : "at " + tokens_.where(first)),
            "give each type its own name, or declare it as unsigned char and cast that to T*.");
    }
}

void checker::check_lambda(const function& lambda) {
    if (allowed_.extended_lambdas || !lambda.is_in_host_function || lambda.specifier == none ||
        !is_own(lambda)) {
        return;
    }
    complain(true, {tokens_[lambda.first].file, tokens_[lambda.first].line},
             "a __device__ lambda in host code needs the flag --extended-lambda",
             "build with it, or use a struct with a __device__ operator().");
}

}  // namespace

complaints check_spaces(const token_list& tokens, const outline& source,
                        const gimple::program& compiled, relaxations allowed) {
    return checker(tokens, source, compiled, allowed).run();
}

bool guard_dropped_calls(token_list& tokens, const complaints& found) {
    const auto check = [](std::string_view name) {
        return " ::cudasim::require_host(\"" + std::string(name) + "\")";
    };
    for (const function* each : found.dropped_functions) {
        tokens.insert_after(each->body, check(each->name) + ";");
    }
    for (const std::size_t name : found.dropped_calls) {
        const std::size_t close = tokens[name + 1].is("(") ? tokens[name + 1].partner : none;
        if (close == none || tokens[name - 1].is_any({".", "->"})) continue;
        tokens.insert_before(start_of_callee(tokens, name), " (" + check(tokens[name].text) + ", ");
        tokens.insert_after(close, ")");
    }
    return !found.dropped_functions.empty() || !found.dropped_calls.empty();
}

}  // namespace simcc
