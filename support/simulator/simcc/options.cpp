#include "simulator/simcc/options.hpp"

#include <algorithm>
#include <cctype>
#include <initializer_list>
#include <optional>
#include <ranges>
#include <stdexcept>
#include <string_view>

#include "system/files.hpp"

namespace simcc {

const char* const usage = R"(Usage: simcc [options] FILE...

Builds a CUDA program for the simulator, which needs no GPU. Files may be .cu, .cpp, .c, .o or .a.

  -o FILE, -c, -E, -run, -x cu     what to make; a.out by default
  -dc, -dlink, -lib, -odir         as nvcc, for a build in several steps
  -ptx, -cubin, -fatbin            make a module, for the simulator's cuModuleLoad
  -I, -isystem, -include, -D, -U   for the preprocessor
  -M, -MD, -MMD, -MP, -MF, -MT     write dependencies for make
  -std=c++17, -O2                  the defaults; -g or -G alone also means -O0, for gdb
  -L, -l, -Xlinker                 for the linker
  -Xcompiler, -W..., -ccbin        for the host compiler, which must be g++
  -arch=sm_75, -gencode            set __CUDA_ARCH__
  --default-stream per-thread      give each host thread its own null stream
  --expt-relaxed-constexpr         let device code call constexpr functions, such as std::min
  --extended-lambda                let host code define __device__ lambdas
  -stdpar                          as nvc++: run std::execution::par as kernels, on a managed heap
  --options-file FILE              read more options from a file
  -v                               show each command

nvcc's flags for tuning device code are accepted, and change nothing.
docs/simulator.md describes the SIM_ variables that the program then reads.
)";

namespace {

using names = std::initializer_list<std::string_view>;

bool is_any(std::string_view word, names candidates) {
    return std::ranges::find(candidates, word) != candidates.end();
}

void append_split(arguments& list, std::string_view values) {
    while (!values.empty()) {
        const std::string_view value = values.substr(0, values.find_first_of(", "));
        if (!value.empty()) list.emplace_back(value);
        values.remove_prefix(std::min(value.size() + 1, values.size()));
    }
}

// Split at white space, but not inside double quotes, as CMake writes them.
arguments words_in(const std::string& file) {
    arguments words;
    bool is_quoted = false;
    bool is_in_word = false;
    for (const char each : os::read_file(file)) {
        const bool is_gap = !is_quoted && std::isspace(static_cast<unsigned char>(each)) != 0;
        if (!is_gap && !is_in_word) words.emplace_back();
        is_in_word = !is_gap;
        is_quoted ^= each == '"';
        if (is_in_word && each != '"') words.back() += each;
    }
    return words;
}

class parser {
public:
    explicit parser(arguments command_line) : words_(std::move(command_line)) {}

    options run();

private:
    bool flag(names spellings) const { return is_any(words_[next_], spellings); }
    std::optional<std::string> value(names spellings);

    bool parse_options_file();
    bool parse_stdpar();
    bool parse_action();
    bool parse_preprocessor();
    bool parse_compiler();
    bool parse_linker();
    bool parse_device_tuning();
    void parse_file();
    void set_architecture(const std::string& name);
    void add_library(const std::string& name);

    arguments words_;
    std::size_t next_ = 0;
    int options_file_count_ = 0;
    bool wants_shared_library_ = false;
    bool forwards_unknown_ = false;
    std::optional<language> forced_language_;
    options result_;
};

options parser::run() {
    for (; next_ < words_.size(); ++next_) {
        if (words_[next_].find_first_of("-@") != 0) {
            parse_file();
        } else if (!parse_options_file() && !parse_device_tuning() && !parse_stdpar() &&
                   !parse_action() && !parse_preprocessor() && !parse_compiler() &&
                   !parse_linker()) {
            throw std::runtime_error("the option " + words_[next_] +
                                     " is unknown or not supported. simcc --help lists those that "
                                     "are; one for g++ goes after -Xcompiler");
        }
    }
    // CMake gives -shared with -dlink, where it changes nothing.
    if (wants_shared_library_ && result_.action == action::link) {
        throw std::runtime_error(
            "the simulator cannot be part of a shared library. Make a static one, with -lib");
    }
    // As under nvcc, -x holds for the sources before it too.
    for (input& each : result_.inputs) {
        if (each.language != language::linker_input) {
            each.language = forced_language_.value_or(each.language);
        }
    }
    return result_;
}

// Accepts "-name value" and "-name=value", and "-Nvalue" for a name of one letter.
std::optional<std::string> parser::value(names spellings) {
    const std::string& word = words_[next_];
    for (const std::string_view name : spellings) {
        if (!word.starts_with(name)) continue;
        if (word == name) {
            if (++next_ == words_.size()) throw std::runtime_error(word + " needs a value");
            return words_[next_];
        }
        if (word[name.size()] == '=') return word.substr(name.size() + 1);
        if (name.size() == 2) return word.substr(2);
    }
    return std::nullopt;
}

bool parser::parse_options_file() {
    // CMake takes simcc for g++ when it links.
    const auto file = words_[next_].starts_with('@') ? words_[next_].substr(1)
                                                     : value({"-optf", "--options-file"});
    if (!file) return false;
    if (++options_file_count_ > 100) throw std::runtime_error(*file + " names itself");
    const arguments more = words_in(*file);
    words_.insert(words_.begin() + std::ptrdiff_t(next_) + 1, more.begin(), more.end());
    return true;
}

// These are nvc++'s.
bool parser::parse_stdpar() {
    const std::string& word = words_[next_];
    if (flag({"-stdpar", "-stdpar=gpu"})) {
        result_.has_parallel_algorithms = true;
        result_.allowed = {true, true, true};
    } else if (word.starts_with("-stdpar=")) {
        throw std::runtime_error(word + " is not supported. Use -stdpar for kernels, or no flag " +
                                 "and -ltbb for the host's threads");
    } else if (word.starts_with("-gpu=")) {
        result_.has_managed_heap &=
            word.find("nomanaged") == word.npos && word.find("mem:separate") == word.npos;
    } else {
        return word.starts_with("-Minfo") || word == "-fast";
    }
    return true;
}

bool parser::parse_action() {
    if (flag({"-c", "--compile", "-dc", "--device-c", "-dw", "--device-w"})) {
        result_.action = action::compile;
    } else if (flag({"-dlink", "--device-link"})) {
        result_.action = action::link_device_code;
    } else if (flag({"-ptx", "--ptx", "-cubin", "--cubin", "-fatbin", "--fatbin"})) {
        result_.action = action::make_module;
        result_.module_extension = words_[next_].substr(words_[next_].rfind('-') + 1);
    } else if (flag({"-lib", "--lib"})) {
        result_.action = action::archive;
    } else if (flag(
                   {"-M", "--generate-dependencies", "-MM", "--generate-nonsystem-dependencies"})) {
        result_.action = action::list_dependencies;
    } else if (flag({"-shared", "--shared"})) {
        wants_shared_library_ = true;
    } else if (flag({"-link", "--link"})) {
        result_.action = action::link;
    } else if (flag({"-E", "--preprocess"})) {
        result_.action = action::preprocess;
    } else if (flag({"-run", "--run"})) {
        result_.action = action::run;
    } else if (flag({"-h", "--help"})) {
        result_.action = action::show_help;
    } else if (flag({"-V", "--version"})) {
        result_.action = action::show_version;
    } else if (flag({"-v", "--verbose"})) {
        result_.is_verbose = true;
    } else if (flag({"-optix-ir", "-ltoir"})) {
        throw std::runtime_error("the option " + words_[next_] + " is not supported");
    } else if (const auto folder = value({"-odir", "--output-directory"})) {
        result_.output_folder = *folder;
    } else if (const auto file = value({"-o", "--output-file"})) {
        result_.output = *file;
    } else if (const auto name = value({"-x", "--x"})) {
        if (!is_any(*name, {"cu", "c++", "c"})) throw std::runtime_error("-x takes cu, c++ or c");
        forced_language_ = *name == "cu"  ? language::cuda
                           : *name == "c" ? language::c
                                          : language::cxx;
    } else {
        return false;
    }
    return true;
}

bool parser::parse_preprocessor() {
    arguments& flags = result_.preprocessor_flags;
    if (const auto folders = value({"-I", "--include-path"})) {
        for (const auto each : std::views::split(*folders, ',')) {
            flags.push_back("-I" + std::string(each.begin(), each.end()));
        }
    } else if (const auto folder = value({"-isystem", "--system-include"})) {
        flags.insert(flags.end(), {"-isystem", *folder});
    } else if (const auto last = value({"-idirafter"})) {
        flags.insert(flags.end(), {"-idirafter", *last});
    } else if (const auto file = value({"-include", "--pre-include"})) {
        flags.insert(flags.end(), {"-include", *file});
    } else if (const auto definition = value({"-D", "--define-macro"})) {
        flags.push_back("-D" + *definition);
    } else if (const auto name = value({"-U", "--undefine-macro"})) {
        flags.push_back("-U" + *name);
    } else if (const auto kind = value({"-default-stream", "--default-stream"})) {
        if (!is_any(*kind, {"per-thread", "legacy", "null"})) {
            throw std::runtime_error("--default-stream takes per-thread or legacy");
        }
        if (*kind == "per-thread") flags.emplace_back("-DCUDA_API_PER_THREAD_DEFAULT_STREAM=1");
    } else if (flag({"-MD", "-MMD", "-MP"})) {
        result_.dependency_flags.push_back(words_[next_]);
    } else if (const auto path = value({"-MF", "--dependency-output"})) {
        result_.dependency_flags.insert(result_.dependency_flags.end(), {"-MF", *path});
    } else if (const auto target = value({"-MT", "--dependency-target-name"})) {
        result_.dependency_flags.insert(result_.dependency_flags.end(), {"-MT", *target});
    } else {
        return false;
    }
    return true;
}

bool parser::parse_compiler() {
    const std::string& word = words_[next_];
    if (flag({"-g", "--debug", "-G", "--device-debug"})) {
        result_.is_debug = true;
    } else if (flag({"-expt-relaxed-constexpr", "--expt-relaxed-constexpr"})) {
        result_.allowed.constexpr_calls = true;
    } else if (flag({"-extended-lambda", "--extended-lambda", "-expt-extended-lambda",
                     "--expt-extended-lambda"})) {
        result_.allowed.extended_lambdas = true;
    } else if (flag({"-default-device", "--device-as-default-execution-space"})) {  // NVRTC's
        result_.is_device_by_default = true;
    } else if (flag({"-O"})) {
        result_.optimisation = "-O2";
    } else if (const auto level = value({"-O", "--optimize"})) {
        result_.optimisation = "-O" + *level;
    } else if (const auto standard = value({"-std", "--std"})) {
        // The simulator's headers need C++17, which older code nearly always is too.
        const std::size_t year = standard->rfind('+') + 1;
        const bool is_old = is_any(standard->substr(year), {"98", "03", "0x", "11", "14"});
        result_.standard = is_old ? standard->substr(0, year) + "17" : *standard;
    } else if (const auto compiler = value({"-ccbin", "--compiler-bindir"})) {
        result_.host_compiler = *compiler;
    } else if (const auto flags = value({"-Xcompiler", "--compiler-options"})) {
        append_split(result_.host_flags, *flags);
    } else if (const auto name =
                   value({"-arch", "--gpu-architecture", "-gencode", "--generate-code"})) {
        set_architecture(*name);
    } else if (flag({"-use_fast_math", "--use_fast_math"})) {
        result_.has_fast_math = true;
    } else if (const auto fuses = value({"-fmad", "--fmad"})) {
        result_.fuses = *fuses != "false";
    } else if (flag({"-Werror", "--Werror"})) {
        // nvcc's takes a list of its own warnings, and g++'s takes nothing.
        const std::string kinds = next_ + 1 < words_.size() ? words_[next_ + 1] : "";
        const bool has_kinds =
            !kinds.starts_with('-') && kinds.find('.') == kinds.npos && !kinds.empty();
        next_ += has_kinds;
        if (!has_kinds || kinds == "all-warnings") result_.host_flags.emplace_back("-Werror");
    } else if (flag({"-Werror=all-warnings", "--Werror=all-warnings"})) {
        result_.host_flags.emplace_back("-Werror");
    } else if (flag({"--disable-warnings"})) {
        result_.host_flags.emplace_back("-w");
    } else if (flag({"-forward-unknown-to-host-compiler", "--forward-unknown-to-host-compiler",
                     "-forward-unknown-opts", "--forward-unknown-opts"})) {
        forwards_unknown_ = true;
    } else if (flag({"-w", "-pthread", "-fPIC", "-fopenmp", "-pedantic", "-g1", "-g3"}) ||
               (word.starts_with("-W") && !word.starts_with("-Wl,")) ||
               (forwards_unknown_ &&
                (word.starts_with("-f") || word.starts_with("-m") || word == "-rdynamic"))) {
        result_.host_flags.push_back(word);
    } else {
        return false;
    }
    return true;
}

bool parser::parse_linker() {
    arguments flags;
    if (words_[next_].starts_with("-Wl,")) {
        flags.push_back(words_[next_]);
    } else if (const auto folder = value({"-L", "--library-path"})) {
        flags.push_back("-L" + *folder);
    } else if (const auto libraries = value({"-l", "--library"})) {
        arguments each;
        append_split(each, *libraries);
        for (const std::string& name : each) add_library(name);
    } else if (const auto for_linker = value({"-Xlinker", "--linker-options"})) {
        flags.push_back("-Wl," + *for_linker);
    } else {
        return false;
    }
    for (const std::string& each : flags) result_.inputs.push_back({each, language::linker_input});
    return true;
}

// These shape machine code that is never made here, or allow what is always allowed.
bool parser::parse_device_tuning() {
    // clang-format off
    return flag({"-m64", "-lineinfo", "--generate-line-info", "-res-usage", "--resource-usage",
                 "-Wno-deprecated-gpu-targets", "--Wno-deprecated-gpu-targets", "-restrict",
                 "--restrict", "-src-in-ptx", "--source-in-ptx", "-allow-unsupported-compiler",
                 "--allow-unsupported-compiler", "-forward-unknown-to-host-linker",
                 "--forward-unknown-to-host-linker", "-dlto", "--dlink-time-opt", "-keep", "--keep",
                 "-extra-device-vectorization", "--extra-device-vectorization", "-err-no",
                 "--display-error-number", "-no-compress", "--no-compress", "-pg", "--profile",
                 "-Wext-lambda-captures-this", "--Wext-lambda-captures-this", "--Wreorder",
                 "-Wdefault-stream-launch", "--Wdefault-stream-launch", "--use-local-env"}) ||
           value({"-code", "--gpu-code", "-ftz", "--ftz", "-prec-div",
                  "--prec-div", "-prec-sqrt", "--prec-sqrt", "-maxrregcount", "--maxrregcount",
                  "-Xptxas", "--ptxas-options", "-Xcudafe", "-Xnvlink", "--nvlink-options",
                  "-Xfatbin", "-rdc", "--relocatable-device-code", "-cudart", "--cudart",
                  "-cudadevrt", "--cudadevrt", "-t", "--threads", "-split-compile",
                  "--split-compile", "-diag-suppress", "--diag-suppress", "-dopt", "--dopt",
                  "--machine", "-keep-dir", "--keep-dir", "-compress-mode", "--compress-mode",
                  "-static-global-template-stub", "--static-global-template-stub",
                  "-device-entity-has-hidden-visibility", "--device-entity-has-hidden-visibility"});
    // clang-format on
}

void parser::parse_file() {
    const std::string& file = words_[next_];
    const std::string_view extension =
        std::string_view(file).substr(std::min(file.rfind('.'), file.size()));
    language kind = language::linker_input;
    if (extension == ".cu") kind = language::cuda;
    if (extension == ".c") kind = language::c;
    if (is_any(extension, {".cpp", ".cc", ".cxx"})) kind = language::cxx;
    if (kind == language::linker_input && !is_any(extension, {".o", ".a", ".so"}) &&
        file.find(".so.") == file.npos) {
        if (!forced_language_) {
            throw std::runtime_error("cannot tell what " + file +
                                     " holds. Name it .cu, or put -x cu before it");
        }
        kind = *forced_language_;
    }
    result_.inputs.push_back({file, kind});
}

// "sm_80", or "arch=compute_80,code=sm_80". "native" and "all" keep the default.
void parser::set_architecture(const std::string& name) {
    const std::size_t digits = name.find_first_of("0123456789");
    if (digits != name.npos && name.find('_') == digits - 1 && name.size() - digits >= 2) {
        result_.architecture = 10 * std::stoi(name.substr(digits, 3));
    } else if (!is_any(name, {"native", "all", "all-major"})) {
        throw std::runtime_error("'" + name + "' is not an architecture. Try sm_75");
    }
}

void parser::add_library(const std::string& name) {
    const std::string base = name.substr(0, name.rfind("_static"));
    // The runtime and the headers hold what the simulator has of these.
    if (is_any(base, {"cudart", "cudadevrt", "cuda", "culibos", "nvToolsExt", "cublas", "cublasLt",
                      "curand", "cusparse", "nvrtc"})) {
        return;
    }
    if (is_any(base, {"cufft", "cusolver", "cudnn", "nccl", "cupti"})) {
        throw std::runtime_error("the simulator does not support the library " + name);
    }
    result_.inputs.push_back({"-l" + name, language::linker_input});
}

}  // namespace

options parse_options(const arguments& command_line) {
    return parser(command_line).run();
}

}  // namespace simcc
