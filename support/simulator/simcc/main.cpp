// simcc: preprocesses, rewrites CUDA's syntax, and has g++ compile the result so that every memory
// access calls the simulator. It finds its headers and runtime beside its own folder.

#include <fmt/format.h>
#include <sys/auxv.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <cstdio>
#include <cstdlib>
#include <filesystem>
#include <optional>
#include <ranges>

#include "simulator/machine/call_table.hpp"
#include "simulator/simcc/call_rows.hpp"
#include "simulator/simcc/counting.hpp"
#include "simulator/simcc/device_pass.hpp"
#include "simulator/simcc/missing_headers.hpp"
#include "simulator/simcc/modules.hpp"
#include "simulator/simcc/options.hpp"
#include "simulator/simcc/rewriter.hpp"
#include "simulator/simcc/spaces.hpp"
#include "system/files.hpp"
#include "system/process.hpp"

namespace simcc {
namespace {

namespace fs = std::filesystem;

// A step that has failed, and has said why itself.
struct step_failed {
    int status;
};

arguments operator+(arguments first, const arguments& second) {
    first.insert(first.end(), second.begin(), second.end());
    return first;
}

bool is_source(const input& each) {
    return each.language != language::linker_input;
}

const arguments watching_flags = {
    "-fsanitize=thread", "--param=tsan-instrument-func-entry-exit=0",
    "--param=tsan-distinguish-volatile=1", "-Wno-tsan",
    // Without these, small memcpys and structures passed by value call no hook.
    "-fno-builtin", "-fno-elide-constructors",
    // No load may happen that the source would not have made.
    "-fno-tree-loop-im", "-fno-hoist-adjacent-loads",
    // No loop may lose its test because it overruns an array, or ends a function with no `return`.
    "-fno-aggressive-loop-optimizations", "-fsanitize=unreachable",
    "-fsanitize-undefined-trap-on-error",
    // A loop that waits for a flag, and has forgotten volatile, must not simply vanish.
    "-fno-finite-loops",
    // A virtual call must stay one, if it is to be told from a direct call.
    "-fno-devirtualize", "-fno-devirtualize-speculatively",
    // Each access and call must keep its own line.
    "-fno-optimize-sibling-calls", "-fno-ipa-icf", "-fno-tree-tail-merge", "-fno-crossjumping",
    // Variables stay in the order of their declarations, with the gaps between them.
    "-fdata-sections",
    // Results should be the same on every host.
    "-ffp-contract=off",
    // Collecting garbage would take a tenth of the time of a file with a few standard headers.
    "--param=ggc-min-heapsize=400000"};

// A workspace links to the install's simcc, and may have a newer runtime beside that link. A link
// anywhere else, such as ~/bin, is followed.
fs::path home_folder() {
    // NOLINTNEXTLINE(performance-no-int-to-ptr)
    const fs::path started_as = fs::absolute(reinterpret_cast<const char*>(getauxval(AT_EXECFN)));
    fs::path home = fs::canonical(started_as.parent_path()).parent_path();
    if (fs::exists(home / "include" / "simcc")) return home;
    return fs::canonical(started_as).parent_path().parent_path();
}

// A real toolkit's headers would come before ours, or fill their gaps, and declare what is not
// there.
arguments without_toolkit(const arguments& flags) {
    arguments kept;
    for (const std::string& flag : flags) {
        const bool follows_isystem = !kept.empty() && kept.back() == "-isystem";
        const fs::path folder = flag.starts_with("-I") ? flag.substr(2)
                                : follows_isystem      ? flag
                                                       : "";
        const bool is_toolkit = !folder.empty() && (fs::exists(folder / "crt/host_defines.h") ||
                                                    fs::exists(folder / "cuda/std/__cccl"));
        if (!is_toolkit) kept.push_back(flag);
        if (is_toolkit && follows_isystem) kept.pop_back();
    }
    return kept;
}

// As nvc++ does, only the calls in the program's own objects are sent to the managed heap.
arguments renaming_for_managed_heap() {
    arguments names = {"malloc", "calloc", "realloc", "aligned_alloc", "posix_memalign"};
    for (const std::string form : {"", "St11align_val_t", "RKSt9nothrow_t"}) {
        names.insert(names.end(), {"_Znwm" + form, "_Znam" + form});
    }
    for (std::string& each : names) each = fmt::format("--redefine-sym={0}=cudasim_heap_{0}", each);
    return names;
}

// A source as g++ is to see it, and what was learnt on the way. Each part points into those above.
struct translation {
    std::string host_pass;
    std::string device_pass;
    merged_passes merged;
    std::string marked;
    std::optional<token_list> tokens;
    std::optional<simcc::outline> outline;
    std::string text;
};

class driver {
public:
    explicit driver(options chosen) : options_(std::move(chosen)) {}

    int run();

private:
    // Returns what it writes to standard output, if that is wanted.
    std::string execute(const arguments& command, bool wants_output = false) const;
    arguments compiler(language kind) const;
    std::string preprocess(const input& source, const arguments& more_flags);
    void translate(const input& source, const std::string& object, translation& result);
    std::string compile_text(language kind, const std::string& text, const std::string& object,
                             const arguments& more_flags);
    void compile(const input& source, const std::string& object);
    arguments objects();
    void link(const std::string& program);
    void make_module(const input& source, const std::string& file);
    void make_each_file();
    bool is_for_module() const { return options_.action == action::make_module; }
    arguments link_flags() const;
    std::string output_or(const std::string& usual) const {
        return options_.output.empty() ? usual : options_.output;
    }
    std::string scratch_file(const char* extension) {
        return scratch_ / (std::to_string(++scratch_count_) + extension);
    }

    options options_;
    const fs::path home_ = home_folder();
    os::scratch_folder scratch_;
    int scratch_count_ = 0;
    std::string latest_assembly_;
};

std::string driver::execute(const arguments& command, bool wants_output) const {
    if (options_.is_verbose) {
        for (const std::string& word : command) std::fprintf(stderr, "%s ", word.c_str());
        std::fputc('\n', stderr);
    }
    os::process_result result = os::run(command, {.capture = wants_output});
    const bool has_cccl = fs::exists(home_ / "include" / "cccl" / "thrust");
    std::fputs(explain_missing_header(without_marks(result.errors), has_cccl).c_str(), stderr);
    if (result.status != 0) throw step_failed{result.status};
    return without_marks(std::move(result.output));
}

arguments driver::compiler(language kind) const {
    fs::path program =
        options_.host_compiler.empty() ? SIMCC_HOST_COMPILER : options_.host_compiler;
    if (fs::is_directory(program)) program /= "g++";
    const std::string usual_level = options_.is_debug ? "-O0" : "-O2";
    arguments command = {program, "-pthread", options_.is_debug ? "-g" : "-g1",
                         options_.optimisation.empty() ? usual_level : options_.optimisation};
    if (kind == language::cuda || kind == language::cxx)
        command.push_back("-std=" + options_.standard);
    return command;
}

std::string driver::preprocess(const input& source, const arguments& more_flags) {
    const fs::path headers = home_ / "include" / "simcc";
    // The fortified forms of memcpy and the rest have names that the simulator does not wrap.
    arguments command = compiler(source.language) +
                        arguments{"-E",    "-D__CUDASIM__", "-U_FORTIFY_SOURCE",       "-isystem",
                                  headers, "-isystem",      home_ / "include" / "cccl"};
    if (options_.has_parallel_algorithms) {
        command = command + arguments{"-D__CUDASIM_STDPAR__", "-isystem", headers / "stdpar"};
    }
    if (source.language != language::c) {
        command = command + arguments{"-include", "cudasim/watched.h"};
    }
    if (source.language == language::cuda) {
        command = command + arguments{"-D__CUDACC__", "-include", "cuda_runtime.h"};
    }
    if (is_for_module()) command = command + arguments{"-include", "cudasim/module.h"};
    const std::string output = scratch_file(".ii");
    execute(command + without_toolkit(options_.preprocessor_flags) + options_.host_flags +
                more_flags +
                arguments{"-x", source.language == language::c ? "c" : "c++", source.argument, "-o",
                          output},
            true);
    return os::read_file(output);
}

void driver::translate(const input& source, const std::string& object, translation& result) {
    // g++ would name both after the scratch file.
    arguments dependencies = options_.dependency_flags;
    const auto add_default = [&](const std::string& flag, const std::string& value) {
        if (dependencies.empty() || std::ranges::count(dependencies, flag) != 0) return;
        dependencies.insert(dependencies.end(), {flag, value});
    };
    add_default("-MF", fs::path(object).replace_extension(".d"));
    add_default("-MT", object);

    result.host_pass = preprocess(source, dependencies);
    if (source.language == language::c) {
        result.text = rewrite_c(result.host_pass);
        return;
    }
    result.tokens.emplace(result.host_pass);
    if (source.language == language::cuda && mentions_architecture(*result.tokens)) {
        const std::string definition = "-D__CUDA_ARCH__=" + std::to_string(options_.architecture);
        // Without the second, <nv/target> would take any compiler but NVIDIA's for the host's.
        result.device_pass = preprocess(source, {definition, "-D_NV_COMPILER_NVCC", "-w"});
        result.merged = merge_passes(result.host_pass, result.device_pass);
        if (!result.merged.warning.empty())
            std::fprintf(stderr, "%s\n", result.merged.warning.c_str());
        result.tokens.emplace(result.merged.source);
    }
    if (options_.is_device_by_default) {
        result.marked = with_device_as_default(*result.tokens);
        result.tokens.emplace(result.marked);
    }
    result.outline.emplace(*result.tokens, result.merged.also_on_device);
    if (options_.action != action::preprocess) add_call_table(*result.tokens, *result.outline);
    result.text = rewrite(*result.tokens, *result.outline);
    if (!is_for_module()) return;
    export_kernels(*result.tokens, *result.outline);
    result.text = result.tokens->edited_source();
}

// Returns g++'s dump, for CUDA.
std::string driver::compile_text(language kind, const std::string& text, const std::string& object,
                                 const arguments& more_flags) {
    const std::string file = scratch_file(kind == language::c ? ".i" : ".ii");
    os::write_file(file, text);

    arguments start;
    if (const char* cache = std::getenv("SIMCC_CACHE"); cache != nullptr && *cache != '\0') {
        start.emplace_back(cache);
    }
    arguments command = start + compiler(kind) + options_.host_flags + watching_flags +
                        counting_flags(options_) + more_flags;
    // Two modules must not share the __shared__ variables of a template.
    if (is_for_module())
        command = command + arguments{"-fPIC", "-fno-semantic-interposition", "-fno-gnu-unique"};
    if (kind == language::c) {
        std::erase(command, "-fno-elide-constructors");
        command = command + arguments{"-x", "cpp-output"};  // g++ would take a .i for C++
    }
    if (kind == language::cuda) command.emplace_back(gimple::dump_flag);
    if (isatty(STDERR_FILENO) != 0) command.emplace_back("-fdiagnostics-color");
    const std::string assembly = scratch_file(".s");
    // For #pragma unroll, and for the casts between pointer types that CUDA code is full of.
    std::string dump =
        execute(command + arguments{"-Wno-unknown-pragmas", "-fno-strict-aliasing", "-S", file,
                                    "-o", assembly},
                kind == language::cuda || text.find(call_table::mark_text) != text.npos);
    if (std::ranges::count(options_.host_flags, "-fsyntax-only") != 0) return dump;
    // For the runtime's may_run_unwatched_code.
    const bool hides_a_write = kind == language::cuda && gimple::program(dump).hides_a_write();
    latest_assembly_ = os::read_file(assembly);
    os::write_file(assembly, with_counting(latest_assembly_, options_) +
                                 (hides_a_write ? "\t.comm cudasim_hides_a_write, 1\n" : ""));
    execute(start + arguments{compiler(kind).front(), "-c", assembly, "-o", object});
    if (options_.has_parallel_algorithms && options_.has_managed_heap) {
        execute(arguments{"objcopy", object} + renaming_for_managed_heap());
    }
    return dump;
}

void driver::compile(const input& source, const std::string& object) {
    translation translated;
    translate(source, object, translated);
    const std::string dump = compile_text(source.language, translated.text, object, {});
    if (source.language != language::cuda) return;

    token_list& tokens = *translated.tokens;
    const complaints found =
        check_spaces(tokens, *translated.outline, gimple::program(dump), options_.allowed);
    if (std::ranges::count(options_.host_flags, "-w") == 0) {
        for (const std::string& each : found.warnings) std::fprintf(stderr, "%s\n", each.c_str());
    }
    for (const std::string& each : found.errors) std::fprintf(stderr, "%s\n", each.c_str());
    if (!found.errors.empty()) {
        if (fs::is_regular_file(object)) fs::remove(object);
        throw step_failed{1};
    }
    if (guard_dropped_calls(tokens, found)) {
        compile_text(source.language, tokens.edited_source(), object, {"-w"});
    }
}

// The linker keeps the first copy of a template or inline function that it meets. One that is not
// watched would hide its accesses, and one from a .cpp file would lack its __CUDA_ARCH__ branch.
int link_rank(const std::string& argument) {
    if (!argument.ends_with(".o") || argument.starts_with('-')) return 2;
    const std::string bytes = os::read_file(argument);
    if (bytes.find("cudasim9on_device") != bytes.npos) return 0;
    return bytes.find("__tsan_init") != bytes.npos ? 1 : 2;
}

// Compiles the sources, and returns all the inputs in the order for the linker.
arguments driver::objects() {
    std::array<arguments, 3> by_rank;
    for (const input& each : options_.inputs) {
        const std::string argument = is_source(each) ? scratch_file(".o") : each.argument;
        if (is_source(each)) compile(each, argument);
        by_rank.at(link_rank(argument)).push_back(argument);
    }
    return by_rank[0] + by_rank[1] + by_rank[2];
}

// An install keeps the shared libraries that the runtime needs beside it.
arguments driver::link_flags() const {
    const fs::path folder = home_ / "lib";
    if (!fs::exists(folder / "libcudasim.a"))
        throw std::runtime_error((folder / "libcudasim.a").string() +
                                 " is missing. Run make simcc");
    return {"-L",
            folder,
            "-Xlinker",
            "-rpath",
            "-Xlinker",
            folder,
            "@" + (folder / "libcudasim.flags").string()};
}

// -rdynamic lets a module call the runtime.
void driver::link(const std::string& program) {
    const arguments flags = link_flags();
    execute(compiler(language::linker_input) + options_.host_flags + objects() +
            arguments{home_ / "lib" / "libcudasim.a", "-rdynamic", "-o", program} + flags);
}

void driver::make_module(const input& source, const std::string& file) {
    const std::string object = scratch_file(".o");
    const std::string library = scratch_file(".so");
    compile({source.argument, language::cuda}, object);
    execute(compiler(language::linker_input) +
            arguments{"-shared", "-Wl,-Bsymbolic", object, "-o", library} + link_flags());
    os::write_file(file, module_text(latest_assembly_, os::read_file(library)));
}

// For -c, -E, -M and modules.
void driver::make_each_file() {
    if (!options_.output.empty() && std::ranges::count_if(options_.inputs, is_source) != 1) {
        throw std::runtime_error("with -c, -E, -M or -ptx, -o needs exactly one source file");
    }
    for (const input& each : options_.inputs | std::views::filter(is_source)) {
        const std::string object =
            options_.output_folder / fs::path(each.argument).filename().replace_extension(".o");
        if (options_.action == action::compile) {
            compile(each, output_or(object));
            continue;
        }
        if (is_for_module()) {
            make_module(each,
                        output_or(fs::path(object).replace_extension(options_.module_extension)));
            continue;
        }
        translation translated;
        if (options_.action == action::preprocess) {
            translate(each, object, translated);
        } else {
            const bool has_target = std::ranges::count(options_.dependency_flags, "-MT") != 0;
            translated.text =
                preprocess(each, options_.dependency_flags + arguments{"-MM"} +
                                     (has_target ? arguments{} : arguments{"-MT", object}));
        }
        if (options_.output.empty()) {
            std::fputs(translated.text.c_str(), stdout);
        } else {
            os::write_file(options_.output, translated.text);
        }
    }
}

int driver::run() {
    const auto is_file = [](const input& each) { return !each.argument.starts_with('-'); };
    if (std::ranges::none_of(options_.inputs, is_file)) {
        throw std::runtime_error("no file to build. Try simcc mine.cu, or simcc --help");
    }
    for (const input& each : options_.inputs) {
        if (is_file(each) && !fs::is_regular_file(each.argument)) {
            throw std::runtime_error("there is no file " + each.argument);
        }
        std::error_code ignored;
        if (fs::equivalent(each.argument, options_.output, ignored)) {
            throw std::runtime_error("-o would overwrite " + each.argument + ", which is an input");
        }
    }

    if (options_.action == action::link || options_.action == action::run) {
        link(output_or("a.out"));
        if (options_.action == action::run) execute({fs::absolute(output_or("a.out"))});
    } else if (options_.action == action::archive) {
        arguments members = objects();
        std::erase_if(members, [](const std::string& each) { return !each.ends_with(".o"); });
        fs::remove(output_or("a.a"));
        execute(arguments{"ar", "qcs", output_or("a.a")} + members);
    } else if (options_.action == action::link_device_code) {
        // Device code is linked with the host's, so the object that a Makefile expects is empty.
        execute({compiler(language::c).front(), "-x", "c", "-c", "/dev/null", "-o",
                 output_or("a_dlink.o")});
    } else {
        make_each_file();
    }
    return 0;
}

}  // namespace
}  // namespace simcc

int main(int argc, char** argv) {
    try {
        const simcc::options chosen = simcc::parse_options({argv + 1, argv + argc});
        if (chosen.action == simcc::action::show_help) {
            std::fputs(simcc::usage, stdout);
        } else if (chosen.action == simcc::action::show_version) {
            std::puts(
                "simcc, for the workbook's simulator of CUDA 13.0. Host "
                "compiler: " SIMCC_HOST_COMPILER);
        } else {
            return simcc::driver(chosen).run();
        }
        return 0;
    } catch (const simcc::step_failed& failure) {
        return failure.status;
    } catch (const simcc::source_error& error) {
        std::fprintf(stderr, "%s\n", error.what());
    } catch (const std::exception& error) {
        std::fprintf(stderr, "simcc: error: %s\n", error.what());
    }
    return 1;
}
