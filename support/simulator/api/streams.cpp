// Streams, events and host functions. A handle is an id, so a stale one is recognised.

#include <chrono>
#include <thread>

#include "simulator/api/children.hpp"
#include "simulator/machine/host_threads.hpp"
#include "simulator/machine/scribe.hpp"
#include "simulator/timing/host_work.hpp"

namespace sim {
namespace {

using trace::order_kind;

constexpr std::uintptr_t first_stream_handle = 16;  // above CUDA's special ones

constexpr int greatest_priority = -5;  // and the least is 0

// Where each was destroyed, by id.
struct lost_to_reset {
    std::map<std::uintptr_t, site_id> streams;
    std::map<std::uintptr_t, site_id> events;
};

bool uses_per_thread_streams = false;
std::array<std::uint32_t, paging::max_devices> legacy_streams = {};

stream& create_stream(stream wanted) {
    wanted.device = this_thread.device;
    stream& created = the_machine().timeline.create_stream(std::move(wanted));
    // A thread's own default stream is ordered like any other, and so is traced as one.
    the_machine().recorder.write(
        trace::stream{created.id, created.device, created.is_legacy, created.is_non_blocking});
    scribe::write(script::stream_made{created.id, created.device, created.is_legacy,
                                      created.is_non_blocking});
    return created;
}

stream& default_stream(bool is_legacy) {
    std::uint32_t& id =
        (is_legacy ? legacy_streams : this_thread.own_streams).at(this_thread.device);
    if (id == 0) id = create_stream({.is_default = true, .is_legacy = is_legacy}).id;
    return the_machine().timeline.streams.at(id);
}

void note_handle(trace::handle_kind kind, std::uint32_t id, bool is_destroyed) {
    recorder& log = the_machine().recorder;
    log.write(trace::handle{log.begin_call(call_site()), kind, id, is_destroyed});
}

void give_new_stream(cudaStream_t* handle, unsigned flags, int priority = 0) {
    require(handle != nullptr && flags <= cudaStreamNonBlocking);
    charge(the_machine().costs.stream_creation_ns);
    const auto id = create_stream({.priority = std::clamp(priority, greatest_priority, 0),
                                   .is_non_blocking = flags == cudaStreamNonBlocking})
                        .id;
    give(handle, reinterpret_cast<cudaStream_t>(first_stream_handle + id));
    note_handle(trace::handle_kind::stream, id, false);
}

void give_new_event(cudaEvent_t* handle, unsigned flags) {
    require(handle != nullptr && flags <= (cudaEventBlockingSync | cudaEventDisableTiming));
    const event& created =
        the_machine().timeline.create_event(!(flags & cudaEventDisableTiming), this_thread.device);
    give(handle, reinterpret_cast<cudaEvent_t>(std::uintptr_t{created.id}));
    note_handle(trace::handle_kind::event, created.id, false);
}

void note_order(order_kind kind, const stream& target, std::uint32_t event_id, site_id site) {
    recorder& log = the_machine().recorder;
    trace::call call = log.begin_call(site, target.id);
    call.start_ns = call.end_ns = std::max(call.start_ns, target.clock.time_ns);
    log.write(trace::order{call, kind, event_id});
    scribe::write(script::ordered{kind, target.id, event_id});
}

// Work is done as soon as it is submitted, so a poll succeeds, and counts as a wait.
void poll(const vector_clock& awaited, std::uint32_t stream_id, std::uint32_t event_id) {
    require(the_machine().has_finished(awaited), cudaErrorNotReady);
    host_wait(awaited, order_kind::host_polls, stream_id, event_id);
}

const event& uncaptured_event(cudaEvent_t handle) {
    const event& marker = event_of(handle);
    if (marker.captured.graph) spoil(*marker.captured.graph, cudaErrorCapturedEvent);
    return marker;
}

// A GPU would most likely not have reached the event yet. Asking again succeeds, as a poll does.
void require_awaited(const event& marker) {
    machine& computer = the_machine();
    require(backlog::have_ended(marker.kept) && computer.has_finished(*marker.clock),
            cudaErrorNotReady);
    if (host_threads::clock().has_seen(*marker.clock)) return;
    poll(*marker.clock, 0, marker.id);
    throw api_error{cudaErrorNotReady,
                    mistake{"missing_wait",
                            call_site(),
                            {"This asks for the time of an event that nothing has waited for."},
                            "call cudaEventSynchronize on the later event first."}};
}

// As in CUDA, the function has a thread of its own. The submitter waits for it, which keeps runs
// repeatable, but not for long: the function may need a lock that the submitter holds.
void run_host_function(stream& target, site_id site, const std::function<void()>& function) {
    constexpr std::chrono::milliseconds patience(250);
    machine& computer = the_machine();
    computer.timeline.prepare(target);
    computer.let_finish(target.clock);
    const vector_clock before = target.clock.untimed();

    operation work(target, site, "host function");
    const trace::call call =
        work.finish(engine::none, static_cast<std::uint64_t>(computer.costs.host_function_ns));
    computer.recorder.write(trace::order{call, order_kind::host_function});
    auto& running = computer.running_host_functions;
    running.push_back(work.identity());
    std::thread([function, before, call, identity = work.identity()] {
        this_thread.is_in_host_function = true;
        {
            const machine_access locked;
            host_threads::learn(before);
            // Where threads share one time, this would hold up the submitter.
            if (host_threads::are_told_apart) host_threads::wait_until(call.end_ns);
        }
        function();
        const machine_access locked;
        // Whoever waits for the stream from now on waits for what the function did, too.
        host_threads::tell_all(host_threads::clock().beyond(before));
        auto& streams = the_machine().timeline.streams;
        if (const auto found = streams.find(call.stream); found != streams.end()) {
            std::uint64_t& time_ns = found->second.clock.time_ns;
            time_ns = std::max(
                {time_ns, call.end_ns + host_work::pending_ns(), host_threads::own_time_ns()});
        }
        host_threads::note_end();
        std::erase(the_machine().running_host_functions, identity);
        the_machine().host_function_ended.notify_all();
    }).detach();
    computer.host_function_ended.wait_for(computer.lock, patience, [&] {
        return std::ranges::find(running, work.identity()) == running.end();
    });
}

void submit_host_function(cudaStream_t handle, std::function<void()> function) {
    charge(the_machine().costs.submit_call_ns);
    submit(stream_of(handle), host_function_task(std::move(function)));
}

}  // namespace

stream_task host_function_task(std::function<void()> function) {
    return [site = call_site(), function = std::move(function)](stream& target) {
        run_host_function(target, site, function);
    };
}

stream* find_stream(cudaStream_t handle) {
    if (handle == nullptr) return &default_stream(!uses_per_thread_streams);
    if (handle == cudaStreamLegacy) return &default_stream(true);
    if (handle == cudaStreamPerThread) return &default_stream(false);
    auto& streams = the_machine().timeline.streams;
    const std::uintptr_t id = address_of(handle) - first_stream_handle;
    const auto found = id <= UINT32_MAX ? streams.find(id) : streams.end();
    return found != streams.end() && !found->second.is_destroyed ? &found->second : nullptr;
}

stream& stream_of(cudaStream_t handle) {
    if (stream* found = find_stream(handle)) return *found;
    const auto& lost = the_only<lost_to_reset>().streams;
    if (const auto gone = lost.find(address_of(handle) - first_stream_handle); gone != lost.end()) {
        diagnose(use_after_reset(text(current_function(), " is given a stream that is gone."),
                                 gone->second, call_site()));
    }
    throw api_error{cudaErrorInvalidResourceHandle};
}

event& event_of(cudaEvent_t handle) {
    const auto& lost = the_only<lost_to_reset>().events;
    if (lost.contains(address_of(handle))) {
        const mistake found =
            use_after_reset(text(current_function(), " is given an event that is gone."),
                            lost.at(address_of(handle)), call_site());
        // To use it crashes a card. To destroy it, as an owner's destructor does, habitually works.
        if (!std::string_view(current_function()).ends_with("EventDestroy")) diagnose(found);
        refuse_with_note(cudaErrorContextIsDestroyed, found);
    }
    auto& events = the_machine().timeline.events;
    const auto found =
        address_of(handle) <= UINT32_MAX ? events.find(address_of(handle)) : events.end();
    require(found != events.end(), cudaErrorInvalidResourceHandle);
    return found->second;
}

void destroy_streams_and_events(site_id site) {
    timeline& order = the_machine().timeline;
    for (auto& [id, each] : order.streams) {
        if (each.device != this_thread.device || each.is_default || each.is_destroyed) continue;
        each.is_destroyed = true;
        the_only<lost_to_reset>().streams[id] = site;
    }
    for (const auto& [id, each] : order.events) {
        if (each.device == this_thread.device) the_only<lost_to_reset>().events.emplace(id, site);
    }
}

}  // namespace sim

using namespace sim;

cudasim::use_per_thread_streams::use_per_thread_streams() {
    uses_per_thread_streams = true;
}

// --- Streams ---

cudaError_t cudaStreamCreate(cudaStream_t* stream) {
    return api_call(__func__, [&] { give_new_stream(stream, cudaStreamDefault); });
}

cudaError_t cudaStreamCreateWithFlags(cudaStream_t* stream, unsigned flags) {
    if (in_kernel::is_caller()) return in_kernel::create_stream(stream, flags);
    return api_call(__func__, [&] { give_new_stream(stream, flags); });
}

// A priority is kept only to be read back.
cudaError_t cudaStreamCreateWithPriority(cudaStream_t* stream, unsigned flags, int priority) {
    return api_call(__func__, [&] { give_new_stream(stream, flags, priority); });
}

cudaError_t cudaDeviceGetStreamPriorityRange(int* least, int* greatest) {
    return api_call(__func__, [&] {
        if (least != nullptr) give(least, 0);
        if (greatest != nullptr) give(greatest, greatest_priority);
    });
}

cudaError_t cudaStreamGetPriority(cudaStream_t stream, int* priority) {
    return api_call(__func__, [&] { give(priority, stream_of(stream).priority); });
}

cudaError_t cudaStreamGetFlags(cudaStream_t stream, unsigned* flags) {
    return api_call(__func__, [&] {
        give(flags, stream_of(stream).is_non_blocking ? cudaStreamNonBlocking : cudaStreamDefault);
    });
}

cudaError_t cudaStreamDestroy(cudaStream_t stream) {
    if (in_kernel::is_caller()) return in_kernel::destroy(stream);
    return api_call(__func__, [&] {
        sim::stream& destroyed = stream_of(stream);
        require(!destroyed.is_default, cudaErrorInvalidResourceHandle);
        destroyed.is_destroyed = true;
        note_handle(trace::handle_kind::stream, destroyed.id, true);
        if (!destroyed.has_attachments) return;
        for (allocation* each : the_machine().heap.live()) {
            if (each->attached_stream != destroyed.id) continue;
            each->attached_stream = 0;
            each->attachment = each->first_attachment;
        }
        ++host_epoch;
    });
}

cudaError_t cudaStreamSynchronize(cudaStream_t stream) {
    return api_call(__func__, [&] {
        sim::stream& awaited = stream_of(stream);
        forbid_implicit_wait(awaited);
        forbid_during_capture();
        wait_for_stream(awaited);
    });
}

cudaError_t cudaStreamQuery(cudaStream_t stream) {
    return api_call(__func__, [&] {
        sim::stream& asked = stream_of(stream);
        if (asked.capturing.graph) spoil(*asked.capturing.graph, cudaErrorStreamCaptureUnsupported);
        forbid_during_capture();
        require(backlog::have_ended(backlog::ahead_of(asked)), cudaErrorNotReady);
        if (asked.is_legacy) the_machine().timeline.catch_up(asked);
        poll(asked.clock, asked.id, 0);
    });
}

cudaError_t cudaStreamWaitEvent(cudaStream_t stream, cudaEvent_t event, unsigned flags) {
    if (in_kernel::is_caller()) return in_kernel::wait_for_event(stream, event);
    return api_call(__func__, [&] {
        require(flags == cudaEventWaitDefault);
        sim::stream& waiter = stream_of(stream);
        const sim::event& marker = event_of(event);
        capture_position& position = waiter.capturing;
        if (marker.captured.graph) {
            // This is how a capture forks into another stream, and joins again.
            require(!marker.captured.graph->has_ended, cudaErrorCapturedEvent);
            if (position.graph && position.graph != marker.captured.graph) {
                spoil(*position.graph, cudaErrorStreamCaptureMerge);
            }
            position.graph = marker.captured.graph;
            position.nodes_before.merge(std::set(marker.captured.nodes_before));
            return;
        }
        if (position.graph && marker.is_recorded) {
            spoil(*position.graph, cudaErrorStreamCaptureIsolation);
        }
        const auto task = [id = marker.id, reached = marker.clock, site = call_site()](auto& in) {
            the_machine().timeline.catch_up(in);
            in.clock.join(*reached);
            note_order(order_kind::stream_waits_for_event, in, id, site);
        };
        backlog::add(waiter, task, marker.kept);
    });
}

cudaError_t cudaLaunchHostFunc(cudaStream_t stream, cudaHostFn_t function, void* data) {
    return api_call(__func__, [&] {
        require(function != nullptr);
        submit_host_function(stream, [=] { function(data); });
    });
}

cudaError_t cudaStreamAddCallback(cudaStream_t stream, cudaStreamCallback_t callback, void* data,
                                  unsigned flags) {
    return api_call(__func__, [&] {
        require(callback != nullptr && flags == 0);
        const cudaError_t status = the_machine().kernel_error;
        submit_host_function(stream, [=] { callback(stream, status, data); });
    });
}

// --- Events ---

cudaError_t cudaEventCreate(cudaEvent_t* event) {
    return cudaEventCreate(event, cudaEventDefault);
}

cudaError_t cudaEventCreate(cudaEvent_t* event, unsigned flags) {
    return api_call(__func__, [&] { give_new_event(event, flags); });
}

cudaError_t cudaEventCreateWithFlags(cudaEvent_t* event, unsigned flags) {
    if (in_kernel::is_caller()) return in_kernel::create_event(event, flags);
    return api_call(__func__, [&] { give_new_event(event, flags); });
}

cudaError_t cudaEventDestroy(cudaEvent_t event) {
    if (in_kernel::is_caller()) return in_kernel::destroy(event);
    return api_call(__func__, [&] {
        const std::uint32_t id = event_of(event).id;
        the_machine().timeline.events.erase(id);
        note_handle(trace::handle_kind::event, id, true);
    });
}

cudaError_t cudaEventRecord(cudaEvent_t event, cudaStream_t stream) {
    if (in_kernel::is_caller()) return in_kernel::record_event(event, stream);
    return api_call(__func__, [&] {
        sim::event& marker = event_of(event);
        sim::stream& target = stream_of(stream);
        forbid_implicit_wait(target);
        require(!target.capturing.graph || !target.capturing.graph->is_spoiled,
                cudaErrorStreamCaptureInvalidated);
        marker.captured = target.capturing;
        if (marker.captured.graph) return;
        if (marker.has_timing) charge(the_machine().costs.submit_call_ns);
        marker.clock = std::make_shared<vector_clock>();
        marker.is_recorded = true;
        marker.kept = backlog::add(target, [marker, site = call_site()](sim::stream& in) {
            machine& computer = the_machine();
            if (marker.has_timing) {
                computer.timeline.prepare(in);
                in.clock.time_ns += static_cast<std::uint64_t>(computer.costs.timed_event_ns);
            } else {
                computer.timeline.catch_up(in);
            }
            *marker.clock = in.clock;
            note_order(order_kind::record_event, in, marker.id, site);
        });
    });
}

cudaError_t cudaEventSynchronize(cudaEvent_t event) {
    return api_call(__func__, [&] {
        const sim::event marker = uncaptured_event(event);  // as it is now
        forbid_during_capture();
        backlog::finish(marker.kept);
        host_wait(*marker.clock, order_kind::host_waits_for_event, 0, marker.id);
    });
}

cudaError_t cudaEventQuery(cudaEvent_t event) {
    return api_call(__func__, [&] {
        const sim::event& marker = uncaptured_event(event);
        forbid_during_capture();
        require(backlog::have_ended(marker.kept), cudaErrorNotReady);
        poll(*marker.clock, 0, marker.id);
    });
}

// The time is the cost model's.
cudaError_t cudaEventElapsedTime(float* milliseconds, cudaEvent_t start, cudaEvent_t end) {
    return api_call(__func__, [&] {
        for (const event* marker : {&uncaptured_event(end), &uncaptured_event(start)}) {
            require(marker->has_timing && marker->is_recorded, cudaErrorInvalidResourceHandle);
            require_awaited(*marker);
        }
        const std::int64_t elapsed_ns =
            event_of(end).clock->time_ns - event_of(start).clock->time_ns;
        // Hints change a printed time. simtune tells it from a result by its changing here too.
        give(milliseconds, scribe::is_on ? 3e-6 * elapsed_ns + 1 : 1e-6 * elapsed_ns);
    });
}
