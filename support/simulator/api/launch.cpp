// From kernel<<<...>>>(...), or from a kernel's address, to the executor.

#include "simulator/api/launch.hpp"

#include "simulator/api/children.hpp"
#include "simulator/api/kernels.hpp"
#include "simulator/executor/fibers.hpp"
#include "simulator/executor/kernel_run.hpp"
#include "simulator/executor/stacks.hpp"

using namespace sim;

namespace {

// A GPU has no such limit, but a chain of launches this long most likely has no end.
constexpr unsigned max_generation = 100'000;

// Of the calling thread, be it the host's or a kernel's.
void*& innermost() {
    static constinit thread_local void* on_host = nullptr;
    return in_kernel::is_caller() ? fibers::innermost_launch() : on_host;
}

std::string size_text(dim3 size) {
    if (size.z != 1) return text(size.x, " x ", size.y, " x ", size.z);
    return size.y != 1 ? text(size.x, " x ", size.y) : text(size.x);
}

[[noreturn]] void refuse(cudaError_t error, std::string fact, std::string advice) {
    throw api_error{
        error, mistake{"unread_launch_error", call_site(), {std::move(fact)}, std::move(advice)}};
}

// CUDA 12 gave cudaErrorInvalidConfiguration for the first two.
void check_shape(const kernel_launch& launch) {
    const auto [block, grid] = std::pair(launch.block, launch.grid);
    const std::string asks = text("Kernel ", launch.name, " is given ");
    const double block_size = 1.0 * block.x * block.y * block.z;
    if (block_size == 0 || block_size > max_block_size || block.z > max_block_depth) {
        refuse(cudaErrorInvalidValue,
               text(asks, "blocks of ", size_text(block), " threads. A block has 1 to ",
                    max_block_size, ", and at most ", max_block_depth, " along z."),
               "use smaller blocks and more of them. The grid comes first in <<<grid, block>>>.");
    }
    if (std::min({grid.x, grid.y, grid.z}) == 0 || grid.x > max_grid_width ||
        std::max(grid.y, grid.z) > max_grid_height) {
        refuse(
            cudaErrorInvalidValue,
            text(asks, "a grid of ", size_text(grid), " blocks. A grid has at least 1 each way, ",
                 "and at most ", max_grid_height, " along y and z."),
            "round the number of blocks up, and skip the launch when there is nothing to do.");
    }
    if (block_size > launch.block_size_limit) {
        refuse(cudaErrorInvalidValue,
               text(asks, "blocks of ", size_text(block),
                    " threads, but its __launch_bounds__ allow ", launch.block_size_limit, "."),
               "make the two agree.");
    }
    const std::uint64_t limit_bytes = launch.shared_limit_bytes.value_or(usual_shared_bytes);
    if (launch.shared_bytes > limit_bytes) {
        refuse(cudaErrorInvalidValue,
               text(asks, bytes_text(launch.shared_bytes), " of shared memory, and the limit is ",
                    limit_bytes, "."),
               "ask for less, or raise this kernel's limit with cudaFuncSetAttribute.");
    }
    if (!launch.is_cooperative) return;
    const settings& chosen = the_machine().settings;
    const std::uint64_t resident_count =
        std::uint64_t{1} * chosen.multiprocessor_count *
        chosen.resident_blocks(count_of(block), launch.shared_bytes);
    if (count_of(grid) > resident_count) {
        refuse(cudaErrorCooperativeLaunchTooLarge,
               text(asks, count_of(grid), " blocks in a cooperative launch, and only ",
                    resident_count, " fit on the GPU together."),
               "size the grid with cudaOccupancyMaxActiveBlocksPerMultiprocessor, and let each "
               "thread loop over the data.");
    }
}

// nvcc refuses both of these at build time.
[[noreturn]] void diagnose_call(const std::string& fact) {
    std::optional<machine_access> locked;
    if (!in_kernel::is_caller()) locked.emplace();
    current_mode = mode::simulator;
    diagnose({"wrong_kind_of_call",
              call_site(),
              {fact},
              "mark a kernel __global__, and call it, and nothing else, with <<<grid, block>>>."});
}

// g++ writes "void scale(T*) [with T = float]".
std::string instance_in(std::string_view signature) {
    constexpr std::string_view start = " [with ";
    if (signature.find(start) == signature.npos) return "";
    signature.remove_suffix(1);
    return std::string(signature.substr(signature.find(start) + start.size()));
}

kernel_launch launch_of(const cudasim::configuration& shape, const cudasim::kernel_call& call) {
    const auto* arguments = static_cast<const std::byte*>(call.arguments);
    return {.name = call.name,
            .grid = shape.grid,
            .block = shape.block,
            .shared_bytes = shape.shared_bytes,
            .run_thread = call.run_thread,
            .arguments = {arguments, arguments + call.argument_bytes},
            .site = shape.site,
            .block_size_limit = call.block_size_limit,
            .shared_limit_bytes = chosen_shared_limit(call),
            .is_cooperative = shape.is_cooperative,
            .host_site = shape.site,
            .instance = instance_in(call.signature)};
}

void launch_from_host(const cudasim::configuration& shape, const cudasim::kernel_call& call) {
    stream& target = stream_of(shape.stream);
    if (target.device != this_thread.device) {
        refuse(cudaErrorInvalidResourceHandle,
               text("The stream is device ", target.device, "'s, and device ", this_thread.device,
                    " is current."),
               "call cudaSetDevice first.");
    }
    stream_task task;
    try {
        task = kernel_task(launch_of(shape, call));
    } catch (const api_error&) {
        if (target.capturing.graph) target.capturing.graph->is_spoiled = true;
        throw;
    }
    charge(the_machine().costs.launch_call_ns);
    submit(target, std::move(task));
}

void launch_from_kernel(const cudasim::configuration& shape, const cudasim::kernel_call& call) {
    kernel_launch child = launch_of(shape, call);
    child.host_site = running.launch->host_site;
    child.generation = running.launch->generation + 1;
    if (child.generation > max_generation) {
        diagnose({"endless_loop",
                  shape.site,
                  {text("This launch of kernel ", call.name, " comes at the end of a chain of ",
                        max_generation, " kernels that have launched each other.")},
                  "check that the recursion ends."});
    }
    children::current->submit(shape.stream, kernel_task(std::move(child)));
}

bool host_can_read(std::uintptr_t address) {
    const page* place = address_space::find(address);
    if (place != nullptr && place->owner->is_on_device()) return is_read_only(address);
    return address_space::is_mapped(address);
}

// The array does not tell its length, so one that is too short shows only by what lies after it.
void check_arguments(void** arguments, const cudasim::kernel_type& type, site_id site) {
    for (std::size_t i = 0; i < type.parameter_count; ++i) {
        if (host_can_read(address_of(arguments + i)) && host_can_read(address_of(arguments[i])))
            continue;
        diagnose({"unreadable_argument",
                  site,
                  {text("Argument ", i + 1, " of the ", type.parameter_count,
                        " that the kernel takes cannot be read: element ", i,
                        " of the array does not point to the host's memory.")},
                  "give the array one element for each parameter, and make each the address of a "
                  "variable, as in &count and &pointer."});
    }
}

// Returns false if it cannot be called.
bool call_by_address(const void* kernel, void** arguments, cudasim::configuration& shape) {
    std::optional<machine_access> locked(std::in_place);
    const std::optional<cudasim::kernel_type> type = type_of(kernel);
    if (kernel != nullptr && !type) {
        diagnose({"not_supported",
                  shape.site,
                  {"The simulator does not know the parameters of the kernel at this address."},
                  "take the address from the kernel's own name, as in (void*)kernel."});
    }
    if (type && arguments != nullptr) check_arguments(arguments, *type, shape.site);
    locked.reset();
    shape.returns_status = true;
    shape.is_taken = !type || (arguments == nullptr && type->parameter_count != 0);
    if (!type || shape.is_taken) return false;
    type->call(kernel, arguments);
    return true;
}

cudaError_t launch_by_address(const void* kernel, void** arguments, cudasim::configuration& shape) {
    if (call_by_address(kernel, arguments, shape)) return shape.status;
    return api_call("launch", [&] {
        throw api_error{kernel == nullptr ? cudaErrorInvalidDeviceFunction : cudaErrorInvalidValue};
    });
}

}  // namespace

std::optional<kernel_launch> sim::describe_launch(const void* kernel, dim3 grid, dim3 block,
                                                  void** arguments, std::size_t shared_bytes) {
    refuse_in_kernel("a graph function");
    cudasim::configuration shape(grid, block, shared_bytes);
    kernel_launch described = {};
    shape.description = &described;
    if (!call_by_address(kernel, arguments, shape)) return std::nullopt;
    return described;
}

stream_task sim::kernel_task(kernel_launch launch) {
    check_shape(launch);
    return [kept = std::make_shared<const kernel_launch>(std::move(launch))](stream& target) {
        if (the_machine().kernel_error != cudaSuccess) return;
        const auto run = std::make_shared<kernel_run>(kept, target);
        const auto own_children = std::make_shared<children>();
        backlog::go_on_with({[=, &target](std::uint64_t patience) {
            children::current = own_children.get();
            if (!run->advance(patience)) return false;
            if (the_machine().kernel_error == cudaSuccess) own_children->run(target);
            return true;
        }});
    };
}

// Chevrons return nothing, so their errors are the easiest to miss.
mistake sim::unread_launch_error(const api_error& error, site_id site) {
    mistake found = error.explanation.value_or(mistake{"", site, {}, ""});
    found.cause = "unread_launch_error";
    found.facts.insert(found.facts.begin(),
                       text("The launch failed with ", cudaGetErrorName(error.code),
                            ", so the kernel never ran, and the program never asked."));
    found.advice +=
        text(found.advice.empty() ? "check" : " Check", " cudaGetLastError() after every launch.");
    return found;
}

cudasim::configuration::configuration(dim3 grid, dim3 block, size_t shared_bytes,
                                      cudaStream_t stream)
    : grid(grid),
      block(block),
      shared_bytes(shared_bytes),
      stream(stream),
      outer(static_cast<configuration*>(std::exchange(innermost(), this))) {
    if (in_kernel::is_caller()) {
        const mode_scope unwatched(mode::simulator);
        site = the_machine().sites.here(running.launch->host_site);
    } else {
        const machine_access locked;
        site = call_site();
    }
}

cudasim::configuration::~configuration() {
    innermost() = outer;
    if (!is_taken && std::uncaught_exceptions() == 0) {
        diagnose_call("This launches a function that is not a kernel.");
    }
}

void cudasim::check_argument(const volatile void* variable) {
    if (in_kernel::is_caller()) return;
    const machine_access locked;
    const page* place = address_space::find(address_of(variable));
    if (place == nullptr || place->owner->has_own_mapping() || !place->owner->is_on_device())
        return;
    diagnose({"wrong_memory_for_call",
              call_site(),
              {text("This launch passes the host's address of ", name_of(*place->owner),
                    ", which is not its address on the device."),
               describe(*place->owner)},
              "use the variable by name in the kernel, or get its address with "
              "cudaGetSymbolAddress."});
}

void cudasim::check_child_pointer(const volatile void* pointer, const char* name) noexcept {
    require_device_code();
    const page* place = address_space::find(address_of(pointer));
    const bool is_shared = place != nullptr && place->owner->kind == memory_kind::shared;
    if (!is_shared && !stacks::contains(address_of(pointer))) return;
    current_mode = mode::simulator;
    diagnose_in_kernel(
        {"wrong_memory_for_call",
         current_device_site(),
         {text(current_thread_name(), " passes `", name, "` to another kernel. That points into ",
               is_shared ? "shared memory, which only its own block can reach."
                         : "a local variable, which only its own thread can reach.")},
         "put the data in global memory, or pass it by value."});
}

void cudasim::launch(const kernel_call& call) {
    // Those that are taken belong to earlier launches in the same statement.
    auto* shape = static_cast<configuration*>(innermost());
    while (shape != nullptr && shape->is_taken) shape = shape->outer;
    if (shape == nullptr) diagnose_call(text("Kernel ", call.name, " is called with no <<< >>>."));
    shape->is_taken = true;

    if (in_kernel::is_caller()) {
        shape->status =
            children::current->call([&] { launch_from_kernel(*shape, call); }, shape->site);
    } else if (shape->description != nullptr) {
        const machine_access locked;
        *static_cast<kernel_launch*>(shape->description) = launch_of(*shape, call);
    } else {
        this_thread.launch_site = shape->site;
        shape->status = api_call("launch", [&] { launch_from_host(*shape, call); });
        if (!shape->returns_status) result_is_ignored(shape->status);
    }
}

cudaError_t cudaLaunchKernel(cudasim::kernel_address kernel, dim3 grid, dim3 block,
                             void** arguments, size_t shared_bytes, cudaStream_t stream) {
    refuse_in_kernel(__func__);
    cudasim::configuration shape(grid, block, shared_bytes, stream);
    return launch_by_address(static_cast<void*>(kernel), arguments, shape);
}

cudaError_t cudaLaunchCooperativeKernel(cudasim::kernel_address kernel, dim3 grid, dim3 block,
                                        void** arguments, size_t shared_bytes,
                                        cudaStream_t stream) {
    refuse_in_kernel(__func__);
    cudasim::configuration shape(grid, block, shared_bytes, stream);
    shape.is_cooperative = true;
    return launch_by_address(static_cast<void*>(kernel), arguments, shape);
}
