#include "simulator/api/kernels.hpp"

#include <map>

#include "simulator/api/children.hpp"
#include "simulator/api/launch.hpp"
#include "simulator/machine/program.hpp"

namespace sim {
namespace {

struct shared_limit {
    std::string kernel_name;
    std::uint64_t size_bytes;
};

using shared_limits = std::array<std::map<const void*, shared_limit>, paging::max_devices>;

using type_table = std::map<const void*, cudasim::kernel_type>;

auto& limits_here() {
    return the_only<shared_limits>().at(this_thread.device);
}

const void* address_of_kernel(cudasim::kernel_address kernel) {
    require(static_cast<void*>(kernel) != nullptr, cudaErrorInvalidDeviceFunction);
    return static_cast<void*>(kernel);
}

std::uint64_t shared_limit_of(const void* kernel) {
    const auto chosen = limits_here().find(kernel);
    return chosen != limits_here().end() ? chosen->second.size_bytes : usual_shared_bytes;
}

int blocks_per_multiprocessor(cudasim::kernel_address kernel, int block_size,
                              std::size_t shared_bytes) {
    require(block_size > 0);
    if (block_size > int{max_block_size} ||
        shared_bytes > shared_limit_of(static_cast<void*>(kernel)))
        return 0;
    return the_machine().settings.resident_blocks(block_size, shared_bytes);
}

// A kernel tells its __launch_bounds__ only when it is called, so it is given zeros.
unsigned block_size_limit_of(const void* kernel) {
    refuse_in_kernel("cudaFuncGetAttributes");
    const std::optional<cudasim::kernel_type> type = [&] {
        const machine_access locked;
        return type_of(kernel);
    }();
    if (!type || !type->takes_plain_data) return max_block_size;
    alignas(64) static std::array<std::byte, cudasim::max_argument_bytes> zeros = {};
    std::vector<void*> arguments(type->parameter_count, zeros.data());
    const auto launch = describe_launch(kernel, 1, 1, arguments.data(), 0);
    return launch ? std::min(launch->block_size_limit, max_block_size) : max_block_size;
}

}  // namespace

std::optional<cudasim::kernel_type> type_of(const void* kernel) {
    const auto found = the_only<type_table>().find(kernel);
    if (found == the_only<type_table>().end()) return std::nullopt;
    return found->second;
}

// A launch does not know its kernel's address. But its code is a lambda inside that kernel, and so
// has the kernel's name within its own. With no names to go by, the largest limit holds for all.
std::optional<std::uint64_t> chosen_shared_limit(const cudasim::kernel_call& call) {
    std::optional<std::uint64_t> limit_bytes;
    for (const auto& [kernel, chosen] : limits_here()) {
        const std::string& code = function_at(reinterpret_cast<const void*>(call.run_thread));
        if (code.empty() || chosen.kernel_name.empty()) {
            limit_bytes = std::max(limit_bytes.value_or(usual_shared_bytes), chosen.size_bytes);
        } else if (code.find("<" + chosen.kernel_name + "::") != code.npos) {
            limit_bytes = std::max(limit_bytes.value_or(0), chosen.size_bytes);
        }
    }
    return limit_bytes;
}

}  // namespace sim

using namespace sim;

void cudasim::note_type(const void* kernel, const kernel_type& type) {
    if (in_kernel::is_caller()) return;
    const machine_access locked;
    the_only<type_table>().try_emplace(kernel, type);
}

// Banks have been four bytes wide since Maxwell, whatever a program asks for.
cudaError_t cudaDeviceGetSharedMemConfig(cudaSharedMemConfig* banks) {
    return api_call(__func__, [&] { give(banks, cudaSharedMemBankSizeFourByte); });
}

cudaError_t cudaDeviceSetSharedMemConfig(cudaSharedMemConfig banks) {
    return api_call(__func__, [&] { require(banks <= cudaSharedMemBankSizeEightByte); });
}

cudaError_t cudaFuncSetSharedMemConfig(cudasim::kernel_address kernel, cudaSharedMemConfig banks) {
    return api_call(__func__, [&] {
        address_of_kernel(kernel);
        require(banks <= cudaSharedMemBankSizeEightByte);
    });
}

cudaError_t cudaFuncSetCacheConfig(cudasim::kernel_address kernel, cudaFuncCache preference) {
    return api_call(__func__, [&] {
        address_of_kernel(kernel);
        require(preference <= cudaFuncCachePreferEqual);
    });
}

cudaError_t cudaFuncSetAttribute(cudasim::kernel_address kernel, cudaFuncAttribute attribute,
                                 int value) {
    return api_call(__func__, [&] {
        const void* const address = address_of_kernel(kernel);
        if (attribute == cudaFuncAttributePreferredSharedMemoryCarveout) {
            return require(value >= -1 && value <= 100);
        }
        require(attribute == cudaFuncAttributeMaxDynamicSharedMemorySize);
        require(value >= 0 && value <= int{max_shared_bytes});
        std::string_view name = function_at(address);
        if (name.starts_with("void ")) name.remove_prefix(name.find(' ') + 1);  // a template's has
        limits_here()[address] = {std::string(name), std::uint64_t(value)};
    });
}

cudaError_t cudaFuncGetAttributes(cudaFuncAttributes* attributes, cudasim::kernel_address kernel) {
    const unsigned block_size_limit = block_size_limit_of(static_cast<void*>(kernel));
    return api_call(__func__, [&] {
        const platform& gpu = the_machine().settings.platform;
        cudaFuncAttributes found = {};
        found.numRegs = 32;  // with which as many threads fit as the simulator allows
        found.maxThreadsPerBlock = static_cast<int>(block_size_limit);
        found.ptxVersion = found.binaryVersion = 10 * gpu.major + gpu.minor;
        found.maxDynamicSharedSizeBytes =
            static_cast<int>(shared_limit_of(address_of_kernel(kernel)));
        found.preferredShmemCarveout = cudaSharedmemCarveoutDefault;
        give(attributes, found);
    });
}

cudaError_t cudaOccupancyMaxActiveBlocksPerMultiprocessor(int* block_count,
                                                          cudasim::kernel_address kernel,
                                                          int block_size, size_t shared_bytes) {
    return api_call(__func__, [&] {
        give(block_count, blocks_per_multiprocessor(kernel, block_size, shared_bytes));
    });
}

cudaError_t cudaOccupancyMaxPotentialBlockSize(int* least_grid_size, int* block_size,
                                               cudasim::kernel_address kernel, size_t shared_bytes,
                                               int block_size_limit) {
    const int largest = static_cast<int>(block_size_limit_of(static_cast<void*>(kernel)));
    return api_call(__func__, [&] {
        const int size = block_size_limit > 0 ? std::min(block_size_limit, largest) : largest;
        give(block_size, size);
        give(least_grid_size, the_machine().settings.multiprocessor_count *
                                  blocks_per_multiprocessor(kernel, size, shared_bytes));
    });
}
