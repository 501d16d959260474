#include "simulator/api/call.hpp"

#include <unistd.h>

#include <string_view>

#include "simulator/api/allocate.hpp"
#include "simulator/api/children.hpp"
#include "simulator/api/driver.hpp"
#include "simulator/api/launch.hpp"
#include "simulator/api/process.hpp"
#include "simulator/api/turn.hpp"
#include "simulator/executor/kernel.hpp"
#include "simulator/machine/host_threads.hpp"
#include "simulator/machine/scribe.hpp"
#include "simulator/timing/host_work.hpp"
#include "simulator/watch/early_reads.hpp"
#include "simulator/watch/watch.hpp"

namespace sim {
namespace {

// A program that polls an error in a loop must not fill the memory with them.
constexpr std::size_t max_failed_calls = 256;

thread_local const char* running_function = "";

void inject_failures(std::string_view function) {
    const std::vector<injected_failure>& failures = the_machine().settings.failures;
    static std::vector<std::uint64_t>& counts = *new std::vector<std::uint64_t>(failures.size());
    cudaError_t error = cudaSuccess;
    for (std::size_t i = 0; i < failures.size(); ++i) {
        const bool matches = failures[i].function == function || failures[i].function == "any";
        if (matches && ++counts[i] == failures[i].nth) error = failures[i].error;
    }
    if (error != cudaSuccess) throw api_error{.code = error, .is_injected = true};
}

bool outlasts_a_failed_kernel(std::string_view function) {
    constexpr std::array names = {"cudaDeviceReset",         "cudaGetDeviceCount",
                                  "cudaGetDevice",           "cudaSetDevice",
                                  "cudaGetDeviceProperties", "cudaDeviceGetAttribute"};
    return std::ranges::count(names, function) != 0 || function.starts_with("cuCtx") ||
           function.starts_with("cuDevice");
}

void check_machine(std::string_view function) {
    const machine& computer = the_machine();
    early_reads::judge();
    function == "cudaGetDeviceCount" ? start_runtime() : require_runtime();
    require(computer.settings.device_count > 0, cudaErrorNoDevice);
    require(!this_thread.is_in_host_function, cudaErrorNotPermitted);
    require(!computer.is_kernel_error_known || outlasts_a_failed_kernel(function),
            computer.kernel_error);
    if (this_thread.context == nullptr && this_thread.driver_function == nullptr &&
        !outlasts_a_failed_kernel(function)) {
        use_runtime_context();
    }
    inject_failures(running_function);
}

void note_failure(const char* function, api_error error) {
    machine& computer = the_machine();
    const site_id site = call_site();
    this_thread.last_error = error.code;
    computer.recorder.write(
        trace::failure{computer.recorder.begin_call(site), function, cudaGetErrorName(error.code)});

    if (error.is_noted) return;
    if (function == std::string_view("launch")) {
        error.explanation = unread_launch_error(error, site);
    } else if (error.explanation) {
        error.explanation->facts.push_back(
            text("The call did nothing, and returned ", cudaGetErrorName(error.code), "."));
    }
    std::vector<failed_call>& failed = computer.failed_calls;
    if (failed.size() == max_failed_calls) {
        std::erase_if(failed,
                      [](const failed_call& old) { return old.is_noticed || !old.explanation; });
    }
    if (failed.size() == max_failed_calls) return;
    failed.push_back({function, error.code, site, gettid(), true, error.is_injected,
                      std::move(error.explanation)});
}

cudaError_t read_last_error() {
    const machine_access locked;
    machine& computer = the_machine();
    for (failed_call& failed : computer.failed_calls)
        failed.is_noticed |= failed.thread == gettid();
    return this_thread.last_error;
}

}  // namespace

void refuse_with_note(cudaError_t error, mistake found) {
    found.facts.push_back(
        text("The call did nothing, and returned ", cudaGetErrorName(error), "."));
    note(found);
    throw api_error{.code = error, .is_noted = true};
}

void refuse_in_kernel(const char* function) {
    if (current_mode != mode::device) return;
    current_mode = mode::simulator;
    diagnose_in_kernel(
        {"not_supported",
         current_device_site(),
         {text(current_thread_name(), " calls ", function, ".")},
         "make this call from the host. A kernel can launch, copy and fill, but cannot wait: put "
         "what needs the results in a kernel of its own, launched into cudaStreamTailLaunch."});
}

cudaError_t run_api_call(const char* function, void (*run)(const void* body), const void* body) {
    refuse_in_kernel(function);
    const call_turn locked;
    const host_work::pause not_host_code;
    const bool is_renamed = this_thread.driver_function && function != std::string_view("launch");
    running_function = is_renamed ? this_thread.driver_function : function;
    const std::uint64_t entered_ns = host_threads::now_ns();
    cudaError_t result = cudaSuccess;
    try {
        check_machine(function);
        run(body);
        // A poll that fails is free, since real time decides how many do.
        host_threads::wait_until(entered_ns +
                                 static_cast<std::uint64_t>(the_machine().costs.cheap_call_ns));
    } catch (const api_error& error) {
        result = error.code;
        // To a poll, "not ready" is an answer and no error.
        if (result != cudaErrorNotReady || error.explanation) note_failure(running_function, error);
    }

    this_thread.launch_site = 0;
    return result;
}

void before_giving(void* result, std::size_t size_bytes) {
    require(result != nullptr);
    const access write = {address_of(result), size_bytes, access_kind::write};
    check_host_access_locked(write);
    track_host_access(write);
}

void charge(double duration_ns) {
    const double locked_ns = std::min(duration_ns, the_machine().costs.runtime_lock_ns);
    host_threads::spend(static_cast<std::uint64_t>(duration_ns - locked_ns));
    charge_exclusive(locked_ns);
}

void charge_exclusive(double duration_ns) {
    const interval held = the_machine().runtime_lock.book(host_threads::now_ns(),
                                                          static_cast<std::uint64_t>(duration_ns));
    host_threads::wait_until(held.end_ns);
}

const char* current_function() {
    return running_function;
}

site_id call_site() {
    return this_thread.launch_site != 0 ? this_thread.launch_site : the_machine().sites.here();
}

void require_device(int device) {
    require(device >= 0 && device < the_machine().settings.device_count, cudaErrorInvalidDevice);
}

// --- Waiting ---

void host_wait(const vector_clock& awaited, trace::order_kind kind, std::uint32_t stream,
               std::uint32_t event) {
    machine& computer = the_machine();
    vector_clock until;  // a copy, since others may advance the original while this thread sleeps
    until.join(awaited);
    computer.let_finish(until);
    trace::call call = computer.recorder.begin_call(call_site(), stream);
    if (until.time_ns != 0) until.time_ns += static_cast<std::uint64_t>(computer.costs.signal_ns);
    scribe::write(script::ordered{kind, stream, event});
    host_threads::learn(until);
    scribe::skip_time();
    if (std::string_view(running_function).ends_with("Synchronize")) trim_pool();
    call.end_ns = host_threads::now_ns();
    computer.recorder.write(trace::order{call, kind, event});
    ++host_epoch;

    computer.is_kernel_error_known = computer.kernel_error != cudaSuccess;
    require(!computer.is_kernel_error_known, computer.kernel_error);
}

void wait_for_stream(stream& awaited) {
    if (awaited.capturing.graph) spoil(*awaited.capturing.graph, cudaErrorStreamCaptureUnsupported);
    forbid_implicit_wait(awaited);
    backlog::finish(backlog::ahead_of(awaited));
    if (awaited.is_legacy) the_machine().timeline.catch_up(awaited);
    host_wait(awaited.clock, trace::order_kind::host_waits_for_stream, awaited.id);
}

void wait_for_device(int device) {
    forbid_during_capture();
    backlog::finish(backlog::on_device(device));
    host_wait(the_machine().timeline.clock_of_device(device),
              trace::order_kind::host_waits_for_device);
}

// --- Pointers ---

allocation* allocation_holding(const access& wanted) {
    require(wanted.address != 0);
    allocation* memory = address_space::find_around(wanted.address);
    if (memory == nullptr) return nullptr;
    const bool starts_inside = wanted.address >= memory->address && wanted.address < memory->end();
    if (!starts_inside && !memory->has_own_mapping()) return nullptr;
    if (memory->is_freed || !starts_inside || wanted.size_bytes > memory->end() - wanted.address) {
        throw api_error{cudaErrorInvalidValue,
                        stray_access(current_function(), wanted, *memory, call_site())};
    }
    return memory;
}

allocation& variable_at(const void* symbol) {
    allocation* memory = address_space::find_around(address_of(symbol));
    if (memory != nullptr && memory->made_by == allocator::declaration &&
        memory->address == address_of(symbol)) {
        return *memory;
    }
    throw api_error{cudaErrorInvalidSymbol,
                    mistake{"invalid_symbol",
                            call_site(),
                            {text(current_function(), " is given something that is not a ",
                                  "__device__, __constant__ or __managed__ variable.")},
                            "pass the variable itself, with no & and no quotes."}};
}

trace::span span_of(const allocation* memory, std::uintptr_t address, std::uint64_t size_bytes) {
    if (memory == nullptr) return {0, 0, size_bytes};
    return {memory->id, address - memory->address, size_bytes};
}

}  // namespace sim

cudaError_t cudasim::result_is_ignored(cudaError_t result) {
    if (result == cudaSuccess || sim::in_kernel::is_caller()) return result;
    const sim::machine_access locked;
    std::vector<sim::failed_call>& failed = sim::the_machine().failed_calls;
    const auto latest =
        std::ranges::find(failed.rbegin(), failed.rend(), gettid(), &sim::failed_call::thread);
    if (latest != failed.rend() && latest->error == result) latest->is_noticed = false;
    return result;
}

// simcc calls these two from a .c file.
extern "C" int cudasim_result_is_ignored(int result) {
    return cudasim::result_is_ignored(static_cast<cudaError_t>(result));
}

extern "C" void cudasim_name_next_allocation(const char* name) {
    cudasim::name_next_allocation(name);
}

void cudasim::lacks(const char* what, const char* advice) noexcept {
    using namespace sim;
    const bool is_in_kernel = in_kernel::is_caller();
    std::optional<machine_access> locked;
    if (current_mode == mode::host) locked.emplace();
    current_mode = mode::simulator;
    const site_id site = is_in_kernel ? current_device_site() : call_site();
    const mistake found = {
        "not_supported", site, {text("The simulator has no ", what, ".")}, advice};
    if (is_in_kernel) diagnose_in_kernel(found);
    diagnose(found);
}

cudaError_t cudaPeekAtLastError() {
    if (sim::in_kernel::is_caller()) return sim::children::current->last_error(false);
    return sim::read_last_error();
}

cudaError_t cudaGetLastError() {
    if (sim::in_kernel::is_caller()) return sim::children::current->last_error(true);
    const cudaError_t error = sim::read_last_error();
    sim::this_thread.last_error = cudaSuccess;
    return error;
}

const char* cudaGetErrorName(cudaError_t error) {
#define CUDASIM_NAME(name, value, description) \
    if (error == (name)) return #name;
    CUDASIM_ERRORS(CUDASIM_NAME)
#undef CUDASIM_NAME
    return "unrecognized error code";
}

const char* cudaGetErrorString(cudaError_t error) {
#define CUDASIM_DESCRIPTION(name, value, description) \
    if (error == (name)) return description;
    CUDASIM_ERRORS(CUDASIM_DESCRIPTION)
    return "unrecognized error code";
}
