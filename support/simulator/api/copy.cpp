#include "simulator/api/copy.hpp"

#include <cstring>

#include "simulator/api/allocate.hpp"
#include "simulator/api/children.hpp"
#include "simulator/machine/host_threads.hpp"
#include "simulator/machine/scribe.hpp"
#include "simulator/timing/copy_time.hpp"

namespace sim {
namespace {

// One side of a copy.
struct operand {
    allocation* memory;
    int processor;  // that does the accessing
    trace::span span;
    bool is_mistaken_for_host = false;
};

bool is_empty(const copy_request& box) {
    return box.width_bytes == 0 || box.height == 0 || box.depth == 0;
}

std::uint64_t size_bytes_of(const copy_request& box) {
    return box.width_bytes * box.height * box.depth;
}

std::uint64_t spanned_bytes(const copy_request& box, const box_layout& side) {
    require(box.height == 1 || side.row_pitch >= box.width_bytes, cudaErrorInvalidPitchValue);

    return checked_product(box.depth - 1, side.slice_pitch) +
           checked_product(box.height - 1, side.row_pitch) + box.width_bytes;
}

std::uintptr_t row_of(const box_layout& side, std::uint64_t y, std::uint64_t z) {
    return side.address + z * side.slice_pitch + y * side.row_pitch;
}

[[noreturn]] void refuse_memory(std::vector<std::string> facts, const char* advice) {
    throw api_error{cudaErrorInvalidValue,
                    mistake{"wrong_memory_for_call", call_site(), std::move(facts), advice}};
}

mistake wrong_side(const char* role, const allocation* memory) {
    return {
        "wrong_memory_for_call",
        call_site(),
        {text(current_function(), " expects its ", role, " on the ", memory ? "host." : "device."),
         memory ? describe(*memory) : "It is ordinary host memory."},
        "check that the destination comes first, and that the direction matches."};
}

// The direction says who accesses managed memory. For CUDA's other memory a card goes by the
// address.
operand operand_for(const copy_request& box, bool is_destination, const stream& target) {
    const box_layout& side = is_destination ? box.to : box.from;
    const std::uint64_t size_bytes = spanned_bytes(box, side);
    const access whole = {side.address, size_bytes,
                          is_destination ? access_kind::write : access_kind::read};
    allocation* memory = allocation_holding(whole);
    const trace::span span = span_of(memory, side.address, size_bytes);

    const cudaMemcpyKind towards_host =
        is_destination ? cudaMemcpyDeviceToHost : cudaMemcpyHostToDevice;
    const bool is_said_host = box.kind == cudaMemcpyHostToHost || box.kind == towards_host;
    const bool is_said_device = box.kind != cudaMemcpyDefault && !is_said_host;
    const char* role = is_destination ? "destination" : "source";
    const machine& computer = the_machine();

    if (memory == nullptr) {
        if (is_said_device && !computer.settings.platform.kernels_use_pageable)
            throw api_error{cudaErrorInvalidValue, wrong_side(role, memory)};
        return {memory, paging::cpu, span};
    }
    if (!memory->is_address_known && !box.names_symbol && !box.is_by_kernel) {
        refuse_memory({text("On the host, the address of ", name_of(*memory),
                            " is not its address on the device."),
                       describe(*memory)},
                      "use cudaMemcpyToSymbol, cudaMemcpyFromSymbol or cudaGetSymbolAddress.");
    }
    if (memory->is_on_device()) {
        return {memory, memory->has_own_mapping() ? memory->device : target.device, span,
                is_said_host};
    }
    if (memory->kind == memory_kind::pinned || is_said_host) return {memory, paging::cpu, span};
    const auto first_page = computer.pager.pages_of(*memory, side.address, 1).first;
    const bool prefers_host = computer.pager.state(first_page).preferred == paging::cpu;
    return {memory, !is_said_device && prefers_host ? paging::cpu : target.device, span};
}

struct operands {
    operand to;
    operand from;
};

operands operands_for(const copy_request& box, const stream& target) {
    require(box.kind >= cudaMemcpyHostToHost && box.kind <= cudaMemcpyDefault,
            cudaErrorInvalidMemcpyDirection);
    const operands both = {operand_for(box, true, target), operand_for(box, false, target)};
    for (const box_layout* side : {&box.to, &box.from})
        require(side->row_pitch == 0 || side->row_pitch >= box.width_bytes);
    for (const operand* side : {&both.to, &both.from}) {
        if (side->memory != nullptr && side->memory->made_by == allocator::kernel_malloc &&
            !box.is_by_kernel) {
            refuse_memory(
                {text(current_function(), " cannot reach memory from a kernel's malloc or new."),
                 describe(*side->memory)},
                "let a kernel copy it to memory from cudaMalloc first.");
        }
    }
    return both;
}

// How much of a copy is over when its call returns.
enum class completion { none, all_but_the_end, whole };

copy_time time_of(const copy_request& box, const operand& to, const operand& from) {
    const machine& computer = the_machine();
    const bool has_one_memory = computer.settings.platform.moves == migration::never;
    const route way = to.processor == paging::cpu && from.processor == paging::cpu
                          ? route::within_host
                      : to.processor == from.processor || has_one_memory ? route::within_device
                      : to.processor == paging::cpu                      ? route::download
                                                                         : route::upload;
    const bool is_dense =
        box.to.row_pitch == box.width_bytes && box.from.row_pitch == box.width_bytes;
    return time_of_copy(computer.costs, way, size_bytes_of(box),
                        is_dense ? 1 : box.height * box.depth,
                        to.memory == nullptr || from.memory == nullptr);
}

void run_copy(const copy_request& box, stream& target, site_id site, completion awaited) {
    machine& computer = the_machine();
    const bool is_staged = awaited == completion::all_but_the_end;
    const bool is_awaited = awaited != completion::none;
    operation work(target, site, "copy",
                   is_staged
                       ? "A copy from pageable memory can return before all of it has arrived."
                       : nullptr);
    const std::uint64_t size_bytes = size_bytes_of(box);
    std::uint64_t finished_bytes =
        !is_awaited ? 0 : size_bytes - (is_staged ? std::min(size_bytes, staging_bytes) : 0);
    const auto [to, from] = operands_for(box, target);
    for (std::uint64_t z = 0; z < box.depth; ++z) {
        for (std::uint64_t y = 0; y < box.height; ++y) {
            const access read = {row_of(box.from, y, z), box.width_bytes, access_kind::read};
            const access write = {row_of(box.to, y, z), box.width_bytes, access_kind::write};
            if (from.memory != nullptr) work.use(read, from.processor, is_awaited);
            const std::uint64_t done = std::min(finished_bytes, box.width_bytes);
            finished_bytes -= done;
            if (to.memory != nullptr) {
                work.use({write.address, done, write.kind}, to.processor, true);
                work.use({write.address + done, box.width_bytes - done, write.kind}, to.processor,
                         false);
            }
            std::memmove(reinterpret_cast<void*>(write.address),
                         reinterpret_cast<const void*>(read.address), box.width_bytes);
        }
    }
    work.settle_accesses();

    const copy_time time = time_of(box, to, from);
    const trace::call call = work.finish(time.needed, time.duration_ns, time.share);
    computer.recorder.write(trace::copy{call, from.processor, to.processor, size_bytes,
                                        traced_kind(from.memory), traced_kind(to.memory), from.span,
                                        to.span});
    if (!time.unattended_ns) return;
    scribe::write(script::ordered{trace::order_kind::host_waits_for_stream, target.id, 0});
    host_threads::wait_until(call.end_ns - *time.unattended_ns);
    scribe::skip_time();
}

void submit_copy(const copy_request& box, stream& target, bool is_blocking) {
    if (is_empty(box)) return;
    const auto [to, from] = operands_for(box, target);
    if (to.is_mistaken_for_host) note(wrong_side("destination", to.memory));
    if (from.is_mistaken_for_host) note(wrong_side("source", from.memory));
    // Whatever it is called, a copy within the device never blocks, and one to pageable memory
    // or within the host does.
    const bool is_within_device =
        to.memory && to.memory->is_on_device() && from.memory && from.memory->is_on_device();
    const auto is_on_host = [](const operand& side) {
        return side.memory == nullptr || side.memory->kind == memory_kind::pinned;
    };
    const bool always_blocks = !to.memory || (is_on_host(to) && is_on_host(from));
    const bool is_awaited =
        is_blocking ? !is_within_device : always_blocks && !target.capturing.graph;
    const bool is_upload = !from.memory && to.memory && to.memory->is_on_device();
    const completion awaited = !is_awaited ? completion::none
                               : is_upload ? completion::all_but_the_end
                                           : completion::whole;
    if (is_awaited) backlog::finish(backlog::ahead_of(target));
    vector_clock before;
    if (awaited == completion::all_but_the_end) {
        the_machine().timeline.catch_up(target);
        before = target.clock;
    }
    const call_costs& costs = the_machine().costs;
    const copy_time time = time_of(box, to, from);
    charge(time.needed == engine::compute ? costs.launch_call_ns : costs.submit_call_ns);
    host_threads::spend(time.host_before_ns);
    // A pageable source may be changed as soon as the call returns, so a copy that is kept for
    // later takes its bytes along.
    copy_request own = box;
    std::shared_ptr<std::vector<std::byte>> staged;
    if (!from.memory && !target.capturing.graph && !backlog::ahead_of(target).empty()) {
        const auto* const bytes = reinterpret_cast<const std::byte*>(box.from.address);
        staged = std::make_shared<std::vector<std::byte>>(bytes, bytes + from.span.size_bytes);
        own.from.address = address_of(staged->data());
    }
    submit(target, [own, staged, awaited, site = call_site()](stream& in) {
        run_copy(own, in, site, awaited);
    });
    if (awaited == completion::whole) wait_for_stream(target);
    if (awaited == completion::all_but_the_end) {
        host_wait(before, trace::order_kind::host_waits_for_stream, target.id);
    }
    host_threads::spend(time.host_after_ns);
}

copy_request linear(const void* to, const void* from, std::size_t size_bytes, cudaMemcpyKind kind) {
    return {{address_of(to)}, {address_of(from)}, kind, size_bytes};
}

copy_request rows(void* to, std::size_t to_pitch, const void* from, std::size_t from_pitch,
                  std::size_t width_bytes, std::size_t height, cudaMemcpyKind kind) {
    return {{address_of(to), to_pitch}, {address_of(from), from_pitch}, kind, width_bytes, height};
}

copy_request slices(cudaPitchedPtr to, cudaExtent extent) {
    require(extent.depth <= 1 || extent.height <= to.ysize);
    return {{address_of(to.ptr), to.pitch, checked_product(to.pitch, to.ysize)},
            {0},
            cudaMemcpyHostToDevice,
            extent.width,
            extent.height,
            extent.depth};
}

copy_request between_peers(void* to, int to_device, const void* from, int from_device,
                           std::size_t size_bytes) {
    require_device(to_device);
    require_device(from_device);
    return linear(to, from, size_bytes, cudaMemcpyDeviceToDevice);
}

copy_request with_symbol(copy_request box, bool is_destination, std::size_t offset_bytes) {
    box_layout& side = is_destination ? box.to : box.from;
    const allocation& variable = variable_at(reinterpret_cast<const void*>(side.address));
    require(box.kind != cudaMemcpyHostToHost &&
                box.kind != (is_destination ? cudaMemcpyDeviceToHost : cudaMemcpyHostToDevice),
            cudaErrorInvalidMemcpyDirection);
    require(offset_bytes < variable.size_bytes || box.width_bytes == 0);
    require(!is_destination || !is_read_only(variable.address), cudaErrorInvalidSymbol);
    side.address += offset_bytes;
    box.names_symbol = true;
    return box;
}

// A fill is a copy from nowhere: only `box.to` counts.
void run_fill(const copy_request& box, fill_pattern pattern, operation& work, bool is_awaited) {
    const operand to = operand_for(box, true, work.target());
    for (std::uint64_t z = 0; z < box.depth; ++z) {
        for (std::uint64_t y = 0; y < box.height; ++y) {
            const access write = {row_of(box.to, y, z), box.width_bytes, access_kind::write};
            if (to.memory != nullptr) work.use(write, to.processor, is_awaited);
            auto* const row = reinterpret_cast<std::byte*>(write.address);
            if (pattern.size_bytes == 1) {
                std::memset(row, static_cast<int>(pattern.value), box.width_bytes);
                continue;
            }
            for (std::uint64_t x = 0; x < box.width_bytes; x += pattern.size_bytes)
                std::memcpy(row + x, &pattern.value, pattern.size_bytes);
        }
    }
    work.settle_accesses();
    const bool is_remote =
        to.processor == paging::cpu && the_machine().settings.platform.moves != migration::never;
    const copy_time time = time_of_fill(the_machine().costs, size_bytes_of(box), is_remote);
    the_machine().recorder.write(
        trace::fill{work.finish(time.needed, time.duration_ns, time.share), to.span});
}

void submit_fill(const copy_request& box, int value, stream& target, bool is_blocking,
                 unsigned value_bytes = 1) {
    if (is_empty(box)) return;
    require(box.height == 1 || box.to.row_pitch >= box.width_bytes);
    const operand checked = operand_for(box, true, target);
    const bool is_awaited =
        is_blocking && (!checked.memory || checked.memory->kind == memory_kind::pinned);
    charge(the_machine().costs.submit_call_ns);
    submit(target, [=, site = call_site()](stream& in) {
        operation work(in, site, "memset",
                       is_blocking && !is_awaited
                           ? "cudaMemset does not wait, unless the memory is pinned."
                           : nullptr);
        run_fill(box, {static_cast<unsigned>(value), value_bytes}, work, is_awaited);
    });
    if (is_awaited) wait_for_stream(target);
}

}  // namespace

stream_task copy_task(const copy_request& box, const stream& target, site_id site) {
    if (is_empty(box)) return [](stream& /*in*/) {};
    operands_for(box, target);
    return [=](stream& in) { run_copy(box, in, site, completion::none); };
}

stream_task fill_task(const copy_request& box, fill_pattern pattern, const stream& target,
                      site_id site) {
    if (is_empty(box)) return [](stream& /*in*/) {};
    require(box.height == 1 || box.to.row_pitch >= box.width_bytes);
    operand_for(box, true, target);
    return [=](stream& in) {
        operation work(in, site, "memset");
        run_fill(box, pattern, work, false);
    };
}

cudaError_t fill_words(void* to, fill_pattern pattern, std::size_t count,
                       std::optional<cudaStream_t> stream) {
    return api_call("cudaMemset", [&] {
        require(address_of(to) % pattern.size_bytes == 0);
        const std::uint64_t size_bytes = checked_product(count, pattern.size_bytes);
        submit_fill(linear(to, nullptr, size_bytes, cudaMemcpyHostToDevice),
                    static_cast<int>(pattern.value), stream_of(stream.value_or(nullptr)), !stream,
                    pattern.size_bytes);
    });
}

void copy_blocking(const copy_request& request) {
    submit_copy(request, stream_of(nullptr), true);
}

void copy_async(const copy_request& request, cudaStream_t stream) {
    submit_copy(request, stream_of(stream), false);
}

}  // namespace sim

using namespace sim;

cudaError_t cudaMemcpy(void* to, const void* from, size_t size_bytes, cudaMemcpyKind kind) {
    return api_call(__func__, [&] { copy_blocking(linear(to, from, size_bytes, kind)); });
}

cudaError_t cudaMemcpyAsync(void* to, const void* from, size_t size_bytes, cudaMemcpyKind kind,
                            cudaStream_t stream) {
    const copy_request box = linear(to, from, size_bytes, kind);
    if (in_kernel::is_caller()) return in_kernel::copy(box, stream);
    return api_call(__func__, [&] { copy_async(box, stream); });
}

cudaError_t cudaMemcpy2D(void* to, size_t to_pitch, const void* from, size_t from_pitch,
                         size_t width_bytes, size_t height, cudaMemcpyKind kind) {
    return api_call(__func__, [&] {
        copy_blocking(rows(to, to_pitch, from, from_pitch, width_bytes, height, kind));
    });
}

cudaError_t cudaMemcpy2DAsync(void* to, size_t to_pitch, const void* from, size_t from_pitch,
                              size_t width_bytes, size_t height, cudaMemcpyKind kind,
                              cudaStream_t stream) {
    return api_call(__func__, [&] {
        copy_async(rows(to, to_pitch, from, from_pitch, width_bytes, height, kind), stream);
    });
}

// This one comes after all earlier work of both devices, and before all later work.
cudaError_t cudaMemcpyPeer(void* to, int to_device, const void* from, int from_device,
                           size_t size_bytes) {
    return api_call(__func__, [&] {
        const copy_request request = between_peers(to, to_device, from, from_device, size_bytes);
        if (from_device == to_device) return copy_blocking(request);
        for (const int device : {from_device, to_device}) wait_for_device(device);
        copy_blocking(request);
        wait_for_stream(stream_of(nullptr));
    });
}

cudaError_t cudaMemcpyPeerAsync(void* to, int to_device, const void* from, int from_device,
                                size_t size_bytes, cudaStream_t stream) {
    return api_call(__func__, [&] {
        copy_async(between_peers(to, to_device, from, from_device, size_bytes), stream);
    });
}

cudaError_t cudaMemcpyToSymbol(const void* symbol, const void* from, size_t size_bytes,
                               size_t offset_bytes, cudaMemcpyKind kind) {
    return api_call(__func__, [&] {
        copy_blocking(with_symbol(linear(symbol, from, size_bytes, kind), true, offset_bytes));
    });
}

cudaError_t cudaMemcpyToSymbolAsync(const void* symbol, const void* from, size_t size_bytes,
                                    size_t offset_bytes, cudaMemcpyKind kind, cudaStream_t stream) {
    return api_call(__func__, [&] {
        copy_async(with_symbol(linear(symbol, from, size_bytes, kind), true, offset_bytes), stream);
    });
}

cudaError_t cudaMemcpyFromSymbol(void* to, const void* symbol, size_t size_bytes,
                                 size_t offset_bytes, cudaMemcpyKind kind) {
    return api_call(__func__, [&] {
        copy_blocking(with_symbol(linear(to, symbol, size_bytes, kind), false, offset_bytes));
    });
}

cudaError_t cudaMemcpyFromSymbolAsync(void* to, const void* symbol, size_t size_bytes,
                                      size_t offset_bytes, cudaMemcpyKind kind,
                                      cudaStream_t stream) {
    return api_call(__func__, [&] {
        copy_async(with_symbol(linear(to, symbol, size_bytes, kind), false, offset_bytes), stream);
    });
}

cudaError_t cudaMemset(void* to, int value, size_t size_bytes) {
    return api_call(__func__, [&] {
        submit_fill(linear(to, nullptr, size_bytes, cudaMemcpyHostToDevice), value,
                    stream_of(nullptr), true);
    });
}

cudaError_t cudaMemsetAsync(void* to, int value, size_t size_bytes, cudaStream_t stream) {
    const copy_request box = linear(to, nullptr, size_bytes, cudaMemcpyHostToDevice);
    if (in_kernel::is_caller()) return in_kernel::fill(box, value, stream);
    return api_call(__func__, [&] { submit_fill(box, value, stream_of(stream), false); });
}

cudaError_t cudaMemset2D(void* to, size_t pitch, int value, size_t width_bytes, size_t height) {
    return api_call(__func__, [&] {
        submit_fill(rows(to, pitch, nullptr, 0, width_bytes, height, cudaMemcpyHostToDevice), value,
                    stream_of(nullptr), true);
    });
}

cudaError_t cudaMemset2DAsync(void* to, size_t pitch, int value, size_t width_bytes, size_t height,
                              cudaStream_t stream) {
    return api_call(__func__, [&] {
        submit_fill(rows(to, pitch, nullptr, 0, width_bytes, height, cudaMemcpyHostToDevice), value,
                    stream_of(stream), false);
    });
}

cudaError_t cudaMemset3D(cudaPitchedPtr to, int value, cudaExtent extent) {
    return api_call(__func__,
                    [&] { submit_fill(slices(to, extent), value, stream_of(nullptr), true); });
}

cudaError_t cudaMemset3DAsync(cudaPitchedPtr to, int value, cudaExtent extent,
                              cudaStream_t stream) {
    return api_call(__func__,
                    [&] { submit_fill(slices(to, extent), value, stream_of(stream), false); });
}
