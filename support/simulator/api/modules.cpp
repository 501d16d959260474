// Modules, which are shared objects from simcc. A kernel's handle is its address.

#include <cudasim/module.h>
#include <dlfcn.h>
#include <sys/mman.h>
#include <unistd.h>

#include <charconv>
#include <cstring>

#include "simulator/api/driver.hpp"
#include "simulator/api/kernels.hpp"
#include "simulator/machine/module_heading.hpp"
#include "simulator/machine/program.hpp"
#include "system/files.hpp"

using namespace sim;

// It stays open after it is unloaded, since the trace still needs its lines.
struct CUmod_st {
    CUcontext context;
    std::string file;
    void* library = nullptr;
    std::map<std::string, cudasim::kernel_type> kernels = {};  // by name, mangled but with no _Z
};

namespace {

struct all_modules {
    std::set<CUmodule> loaded;
    std::map<CUfunction, CUmodule> owners;
};

constinit thread_local CUmodule opening = nullptr;

bool is_loaded(CUmodule module) {
    return the_only<all_modules>().loaded.contains(module) && module->context->user_count > 0;
}

// The shared object, from the last line.
std::string object_in(const char* image) {
    require(image != nullptr);
    const std::string_view text = image;
    if (!text.starts_with(module_heading)) {
        const bool is_for_card = text.starts_with("\177ELF") ||
                                 text.starts_with("\x50\xed\x55\xba") ||
                                 text.find(".target") != text.npos;
        require(is_for_card, cudaErrorInvalidKernelImage);
        cudasim::lacks(
            "way to run PTX or a GPU's machine code, which this module holds",
            "make it from its source, with simcc -ptx, -cubin or -fatbin, or with NVRTC.");
    }
    std::string bytes;
    for (std::size_t i = text.rfind(' ') + 1; i + 2 < text.size(); i += 2) {
        unsigned char next = 0;
        std::from_chars(&text[i], &text[i] + 2, next, 16);
        bytes += static_cast<char>(next);
    }
    require(text.find(';') != text.npos, cudaErrorInvalidKernelImage);  // or it has been cut short
    return bytes;
}

// Each load gets a file of its own, and so its own variables.
template <typename Read>
CUresult load_module(const char* function, CUmodule* module, const Read& read_object) {
    const driver_call call(function, needs::context);
    const CUresult result = call.run([&] {
        require(module != nullptr);
        const std::string bytes = read_object();
        const int file = memfd_create("module", MFD_CLOEXEC);
        require(file >= 0 && write(file, bytes.data(), bytes.size()) == std::ssize(bytes),
                cudaErrorMemoryAllocation);
        opening = new CUmod_st{this_thread.context,
                               "/proc/" + std::to_string(getpid()) + "/fd/" + std::to_string(file)};
    });
    if (result != CUDA_SUCCESS) return result;

    // Its constructors take the lock. To import dlopen would mark every program as one that may run
    // unwatched code.
    void* const library = dlmopen(LM_ID_BASE, opening->file.c_str(), RTLD_NOW);
    return call.run([&] {
        if (library == nullptr) {
            const char* const reason = dlerror();
            throw api_error{
                cudaErrorInvalidKernelImage,
                mistake{"invalid_symbol",
                        call_site(),
                        {text("The module cannot be opened", std::strchr(reason, ':'), ".")},
                        "define all that it uses in its own source, and build it with the simcc "
                        "that built the program."}};
        }
        opening->library = library;
        if (dlsym(library, "cudasim_hides_a_write") == nullptr) note_watched_module(opening->file);
        the_only<all_modules>().loaded.insert(opening);
        give(module, opening);
    });
}

[[noreturn]] void refuse_name(const char* kind, const char* name) {
    throw api_error{cudaErrorSymbolNotFound,
                    mistake{"invalid_symbol",
                            call_site(),
                            {text("The module has no ", kind, " whose symbol is ", name, ".")},
                            "check the spelling, and declare it extern \"C\" and not static. For a "
                            "template, ask nvrtcGetLoweredName."}};
}

// `extra` lists a buffer and its size. The arguments lie there as in a structure.
std::vector<void*> arguments_in(void** extra, const cudasim::kernel_type& type) {
    char* buffer = nullptr;
    const std::size_t* size_bytes = nullptr;
    for (; *extra != CU_LAUNCH_PARAM_END; extra += 2) {
        require(*extra == CU_LAUNCH_PARAM_BUFFER_POINTER || *extra == CU_LAUNCH_PARAM_BUFFER_SIZE);
        if (*extra == CU_LAUNCH_PARAM_BUFFER_POINTER) buffer = static_cast<char*>(extra[1]);
        if (*extra == CU_LAUNCH_PARAM_BUFFER_SIZE) size_bytes = static_cast<std::size_t*>(extra[1]);
    }
    std::vector<void*> arguments;
    for (std::size_t i = 0, offset_bytes = 0; i < type.parameter_count; ++i) {
        require(buffer != nullptr && size_bytes != nullptr);
        offset_bytes = round_up(offset_bytes, type.parameter_alignments[i]);
        arguments.push_back(buffer + offset_bytes);
        offset_bytes += type.parameter_bytes[i];
        if (offset_bytes <= *size_bytes) continue;
        diagnose({"unreadable_argument",
                  call_site(),
                  {text("Argument ", i + 1, " of the ", type.parameter_count,
                        " that the kernel takes needs a buffer of ", bytes_text(offset_bytes),
                        ", and CU_LAUNCH_PARAM_BUFFER_SIZE gives ", *size_bytes, ".")},
                  "put every argument in the buffer, aligned as in a structure."});
    }
    return arguments;
}

}  // namespace

void cudasim::begin_module() {
    const machine_access locked;
    add_module(opening->file);
}

// The name is Z, then the kernel's, then E and the tag's.
bool cudasim::note_module_kernel(const char* tag_name, const kernel_type& type) {
    const mode_scope unwatched(mode::simulator);
    const std::string name = tag_name;
    return opening->kernels.emplace(name.substr(1, name.rfind('E') - 1), type).second;
}

cudaError_t sim::launch_from_module(CUfunction kernel, dim3 grid, dim3 block, unsigned shared_bytes,
                                    CUstream stream, void** arguments, void** extra) {
    std::vector<void*> unpacked;
    try {
        const machine_access locked;
        require(is_loaded(the_only<all_modules>().owners[kernel]), cudaErrorInvalidResourceHandle);
        require(arguments == nullptr || extra == nullptr);
        if (extra != nullptr) unpacked = arguments_in(extra, *type_of(kernel));
    } catch (const api_error& error) {
        return fail_with(error.code);
    }
    return cudaLaunchKernel(kernel, grid, block, extra ? unpacked.data() : arguments, shared_bytes,
                            stream);
}

CUresult cuModuleLoad(CUmodule* module, const char* file) {
    return load_module(__func__, module, [&] {
        require(file != nullptr);
        try {
            return object_in(os::read_file(file).c_str());
        } catch (const std::exception&) {
            throw api_error{cudaErrorFileNotFound};
        }
    });
}

CUresult cuModuleLoadData(CUmodule* module, const void* image) {
    return load_module(__func__, module,
                       [&] { return object_in(static_cast<const char*>(image)); });
}

// Nothing is compiled now, so the logs are empty.
CUresult cuModuleLoadDataEx(CUmodule* module, const void* image, unsigned option_count,
                            CUjit_option* options, void** values) {
    return load_module(__func__, module, [&] {
        for (unsigned i = 0; i < option_count; ++i) {
            if (options[i] == CU_JIT_INFO_LOG_BUFFER || options[i] == CU_JIT_ERROR_LOG_BUFFER)
                give(static_cast<char*>(values[i]), '\0');
            if (options[i] == CU_JIT_INFO_LOG_BUFFER_SIZE_BYTES ||
                options[i] == CU_JIT_ERROR_LOG_BUFFER_SIZE_BYTES)
                values[i] = nullptr;
        }
        return object_in(static_cast<const char*>(image));
    });
}

CUresult cuModuleUnload(CUmodule module) {
    return driver_call(__func__, needs::driver).run([&] {
        require(is_loaded(module), cudaErrorInvalidResourceHandle);
        the_only<all_modules>().loaded.erase(module);
    });
}

CUresult cuModuleGetFunction(CUfunction* kernel, CUmodule module, const char* name) {
    const driver_call call(__func__, needs::driver);
    cudasim::kernel_type type = {};
    const CUresult result = call.run([&] {
        require(is_loaded(module), cudaErrorInvalidResourceHandle);
        require(name != nullptr);
        const bool is_mangled = std::string_view(name).starts_with("_Z");
        const auto found =
            module->kernels.find(is_mangled ? name + 2 : std::to_string(std::strlen(name)) + name);
        auto* const address = static_cast<CUfunction>(dlsym(module->library, name));
        if (found == module->kernels.end() || address == nullptr) refuse_name("kernel", name);
        type = found->second;
        the_only<all_modules>().owners[address] = module;
        give(kernel, address);
    });
    if (result == CUDA_SUCCESS) cudasim::note_type(*kernel, type);
    return result;
}

CUresult cuModuleGetGlobal(CUdeviceptr* start, size_t* size_bytes, CUmodule module,
                           const char* name) {
    return driver_call(__func__, needs::driver).run([&] {
        require(is_loaded(module), cudaErrorInvalidResourceHandle);
        require(name != nullptr);
        const page* place = address_space::find(address_of(dlsym(module->library, name)));
        if (place == nullptr || place->owner->kind == memory_kind::pageable)
            refuse_name("variable", name);
        place->owner->is_address_known = true;
        if (start != nullptr) give(start, place->owner->address);
        if (size_bytes != nullptr) give(size_bytes, place->owner->size_bytes);
    });
}
