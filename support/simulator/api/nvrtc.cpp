// NVRTC, as a run of simcc. It needs no device, and takes no modelled time.

#include <nvrtc.h>

#include <algorithm>
#include <array>
#include <cstring>
#include <map>
#include <span>

#include "simulator/machine/mode.hpp"
#include "simulator/machine/text.hpp"
#include "system/files.hpp"
#include "system/process.hpp"

struct _nvrtcProgram {
    std::string source;
    std::string name;
    std::map<std::string, std::string> headers = {};
    std::map<std::string, std::string> lowered_names = {};  // by expression
    std::string log = {};
    std::string image = {};
    bool has_cubin = false;  // NVRTC makes one only for a real architecture
};

namespace {

// So that messages and diagnoses give that name.
std::string as_file(std::string name, const std::string& source) {
    std::erase_if(name, [](char c) { return c == '"' || c == '\\' || c == '\n'; });
    return "#line 1 \"" + name + "\"\n" + source + "\n";
}

std::string lowered_variable(int number) {
    return "cudasim_lowered_" + std::to_string(number);
}

// The options that simcc lacks and that change no result, by their long and short names.
bool has_no_effect(std::string_view name) {
    // clang-format off
    constexpr std::array names = {
        "brief-diagnostics", "brief-diag", "builtin-initializer-list", "builtin-move-forward",
        "create-pch", "device-stack-protector", "diag-error", "diag-warn",
        "extensible-whole-program", "ewp", "fdevice-syntax-only", "fdevice-time-trace",
        "frandom-seed", "gen-opt-lto", "instantiate-templates-in-pch", "jump-table-density", "jtd",
        "minimal", "modify-stack-limit", "no-cache", "no-display-error-number", "no-err-no",
        "no-source-include", "Ofast-compile", "Ofc", "optimization-info", "opt-info", "pch",
        "pch-dir", "pch-messages", "pch-verbose", "time", "use-pch"};
    // clang-format on
    return std::ranges::count(names, name) != 0;
}

// Empty if simcc needs no word of it.
std::string option_for_simcc(std::string option) {
    // As in "-I folder".
    const std::size_t gap = option.find_first_of(" =");
    if (gap != option.npos) option[gap] = '=';
    if (!option.starts_with('-')) return option;
    const std::string name = option.substr(0, gap).substr(option.starts_with("--") ? 2 : 1);
    if (name == "device-int128") return "-D__CUDACC_RTC_INT128__";
    if (name == "device-float128") return "-D__CUDACC_RTC_FLOAT128__";
    return has_no_effect(name) ? "" : option;
}

// NVRTC declares none of the C library's extensions, so a source may use their names.
std::string with_extensions_renamed(std::string includes) {
    for (const std::string name : {"gamma", "index", "select", "random", "finite", "drand48"}) {
        const std::string quoted = "(\"" + name + "\")\n";
        includes = sim::text("#pragma push_macro", quoted, "#undef ", name, "\n#define ", name,
                             " cudasim_", name, "\n", includes, "#pragma pop_macro", quoted);
    }
    return includes;
}

// NVRTC has no headers of its own, so programs bring copies. These must be found before those.
void point_to_own_headers(const std::filesystem::path& own, const std::filesystem::path& first) {
    std::error_code ignored;
    for (const std::filesystem::path& each : std::filesystem::directory_iterator(own, ignored)) {
        if (each.extension() != ".h") continue;
        std::string include = "#include \"" + each.string() + "\"\n";
        if (each.filename() == "cuda_runtime.h") include = with_extensions_renamed(include);
        os::write_file(first / each.filename(), "#pragma GCC system_header\n" + include);
    }
}

nvrtcResult run_simcc(_nvrtcProgram& program, std::vector<std::string> command,
                      const std::filesystem::path& own_headers) {
    const os::scratch_folder folder;
    point_to_own_headers(own_headers, folder / "first");
    command.insert(command.begin() + 1, {"-I", folder / "first"});
    const std::filesystem::path sources = folder / "sources";
    for (const auto& [name, header] : program.headers) {
        const std::filesystem::path path = (sources / name).lexically_normal();
        if (!path.native().starts_with(sources.native() + "/"))
            throw std::runtime_error("the simulator does not support a header named " + name);
        os::write_file(path, as_file(name, header));
    }
    std::string source = as_file(program.name, program.source);
    for (int i = 0; const auto& [expression, lowered] : program.lowered_names)
        source +=
            as_file("name expression", "auto* " + lowered_variable(i++) + " = " + expression + ";");
    os::write_file(sources / "cudasim program.cu", source);

    // Headers that stand in for standard ones must not hide those from the simulator's own.
    const std::filesystem::path beside = "." / std::filesystem::path(program.name).parent_path();
    command.insert(command.end(), {"-D__CUDACC_RTC__", "-I", beside, "-idirafter", sources, "-ptx",
                                   sources / "cudasim program.cu", "-o", folder / "module"});
    const os::process_result built = os::run(command);
    program.log = built.errors;
    if (built.status != 0) {
        return built.errors.starts_with("simcc: error: ") ? NVRTC_ERROR_INVALID_OPTION
                                                          : NVRTC_ERROR_COMPILATION;
    }
    program.image = os::read_file(folder / "module");
    for (int i = 0; auto& [expression, lowered] : program.lowered_names) {
        const std::size_t start =
            program.image.find(' ', program.image.find(lowered_variable(i++) + " ")) + 1;
        lowered = program.image.substr(start, program.image.find('\n', start) - start);
    }
    return NVRTC_SUCCESS;
}

// Gives either the size of a text, with its terminator, or the text.
template <typename Result>
nvrtcResult give_part(nvrtcProgram program, std::string _nvrtcProgram::*part, Result* result) {
    if (program == nullptr) return NVRTC_ERROR_INVALID_PROGRAM;
    if (result == nullptr) return NVRTC_ERROR_INVALID_INPUT;
    if constexpr (std::is_same_v<Result, char>) {
        std::strcpy(result, (program->*part).c_str());
    } else {
        *result = (program->*part).size() + 1;
    }
    return NVRTC_SUCCESS;
}

}  // namespace

const char* nvrtcGetErrorString(nvrtcResult result) {
#define CUDASIM_RESULT(name) \
    if (result == NVRTC_##name) return "NVRTC_" #name;
    CUDASIM_RESULT(SUCCESS)
    CUDASIM_RESULT(ERROR_INVALID_INPUT)
    CUDASIM_RESULT(ERROR_INVALID_PROGRAM)
    CUDASIM_RESULT(ERROR_INVALID_OPTION)
    CUDASIM_RESULT(ERROR_COMPILATION)
    CUDASIM_RESULT(ERROR_NO_NAME_EXPRESSIONS_AFTER_COMPILATION)
    CUDASIM_RESULT(ERROR_NO_LOWERED_NAMES_BEFORE_COMPILATION)
    CUDASIM_RESULT(ERROR_NAME_EXPRESSION_NOT_VALID)
    CUDASIM_RESULT(ERROR_INTERNAL_ERROR)
    return "NVRTC_ERROR unknown";
}

nvrtcResult nvrtcVersion(int* major, int* minor) {
    if (major == nullptr || minor == nullptr) return NVRTC_ERROR_INVALID_INPUT;
    *major = 13;
    *minor = 0;
    return NVRTC_SUCCESS;
}

nvrtcResult nvrtcCreateProgram(nvrtcProgram* program, const char* source, const char* name,
                               int header_count, const char* const* headers,
                               const char* const* header_names) {
    if (program == nullptr) return NVRTC_ERROR_INVALID_PROGRAM;
    if (source == nullptr || header_count < 0 || (header_count > 0 && (!headers || !header_names)))
        return NVRTC_ERROR_INVALID_INPUT;
    *program =
        new _nvrtcProgram{source, name != nullptr && *name != '\0' ? name : "default_program"};
    for (int i = 0; i < header_count; ++i) (*program)->headers.emplace(header_names[i], headers[i]);
    return NVRTC_SUCCESS;
}

nvrtcResult nvrtcDestroyProgram(nvrtcProgram* program) {
    if (program == nullptr || *program == nullptr) return NVRTC_ERROR_INVALID_PROGRAM;
    delete std::exchange(*program, nullptr);
    return NVRTC_SUCCESS;
}

nvrtcResult cudasim_compile(nvrtcProgram program, int option_count, const char* const* options,
                            const char* header) {
    if (program == nullptr) return NVRTC_ERROR_INVALID_PROGRAM;
    if (option_count < 0 || (option_count > 0 && options == nullptr))
        return NVRTC_ERROR_INVALID_INPUT;
    const sim::mode_scope unwatched(sim::mode::simulator);
    program->image.clear();
    try {
        const auto simcc =
            (std::filesystem::path(header) / "../../../bin/simcc").lexically_normal();
        std::vector<std::string> command = {std::filesystem::exists(simcc) ? simcc : "simcc"};
        for (const char* given : std::span(options, option_count)) {
            const std::string option = option_for_simcc(given);
            program->has_cubin |= option.find("=sm_") != option.npos;
            if (!option.empty()) command.push_back(option);
        }
        return run_simcc(*program, command, std::filesystem::path(header).parent_path());
    } catch (const std::exception& error) {
        program->log = error.what();
        return NVRTC_ERROR_INTERNAL_ERROR;
    }
}

nvrtcResult nvrtcAddNameExpression(nvrtcProgram program, const char* expression) {
    if (program == nullptr) return NVRTC_ERROR_INVALID_PROGRAM;
    if (expression == nullptr) return NVRTC_ERROR_INVALID_INPUT;
    if (!program->image.empty()) return NVRTC_ERROR_NO_NAME_EXPRESSIONS_AFTER_COMPILATION;
    program->lowered_names.try_emplace(expression);
    return NVRTC_SUCCESS;
}

nvrtcResult nvrtcGetLoweredName(nvrtcProgram program, const char* expression, const char** name) {
    if (program == nullptr) return NVRTC_ERROR_INVALID_PROGRAM;
    if (expression == nullptr || name == nullptr) return NVRTC_ERROR_INVALID_INPUT;
    if (program->image.empty()) return NVRTC_ERROR_NO_LOWERED_NAMES_BEFORE_COMPILATION;
    if (!program->lowered_names.contains(expression)) return NVRTC_ERROR_NAME_EXPRESSION_NOT_VALID;
    *name = program->lowered_names[expression].c_str();
    return NVRTC_SUCCESS;
}

nvrtcResult nvrtcGetProgramLogSize(nvrtcProgram program, size_t* size_bytes) {
    return give_part(program, &_nvrtcProgram::log, size_bytes);
}

nvrtcResult nvrtcGetProgramLog(nvrtcProgram program, char* log) {
    return give_part(program, &_nvrtcProgram::log, log);
}

nvrtcResult nvrtcGetPTXSize(nvrtcProgram program, size_t* size_bytes) {
    return give_part(program, &_nvrtcProgram::image, size_bytes);
}

nvrtcResult nvrtcGetPTX(nvrtcProgram program, char* image) {
    return give_part(program, &_nvrtcProgram::image, image);
}

nvrtcResult nvrtcGetCUBINSize(nvrtcProgram program, size_t* size_bytes) {
    const nvrtcResult result = nvrtcGetPTXSize(program, size_bytes);
    if (result == NVRTC_SUCCESS && !program->has_cubin) *size_bytes = 0;
    return result;
}

nvrtcResult nvrtcGetCUBIN(nvrtcProgram program, char* image) {
    return program != nullptr && !program->has_cubin ? NVRTC_SUCCESS : nvrtcGetPTX(program, image);
}
