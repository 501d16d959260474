#include "pixeltrack/modules/device_lane.hpp"

#include <array>

#include "memory/check.hpp"
#include "workload/backend.hpp"

namespace pixeltrack {
namespace {

// Indexed by module_id. A module's NVTX range covers the host's queueing, and not the kernels that
// follow.
constexpr std::array module_names{"beam spot", "clusters", "hits", "tracks", "vertices"};

index_range range_of(const std::uint32_t* starts, std::size_t event) {
    return {starts[event], starts[event + 1]};
}

index_range vertices_of(const batch_counts<const std::uint32_t>& counts, std::size_t event) {
    return {counts.first_vertex[event], counts.first_vertex[event] + counts.vertex_counts[event]};
}

// Four modules share one array of counts, so it stays explicit as long as any of them does.
memory::variant variant_of_counts(const lane_settings& settings) {
    using enum managed_part;
    for (const managed_part part : {clusters, hits, tracks, vertices}) {
        if (!settings.parts.contains(part)) return memory::variant::explicit_copies;
    }
    return settings.variant;
}

}  // namespace

device_lane::device_lane(int device, int priority, std::shared_ptr<const device_conditions> setup,
                         const lane_settings& settings, std::shared_ptr<shared_caches> caches,
                         std::shared_ptr<workspace_set> workspaces)
    : device_(device),
      setup_(std::move(setup)),
      settings_(settings),
      caches_(std::move(caches)),
      stream_(priority),
      workspaces_(workspaces ? std::move(workspaces)
                             : std::make_shared<workspace_set>(stream_.get(), caches_->blocks)),
      timer_(settings.time_steps, stream_.get()),
      counts_({variant_of_counts(settings), stream_.get(), &caches_->blocks}, "counts",
              memory::usage::counters),
      beam_spot_(home_of(managed_part::beam_spot)),
      clusters_(home_of(managed_part::clusters), workspace_of(managed_part::clusters),
                transfers(transfer_level::everything)),
      hits_(home_of(managed_part::hits), workspace_of(managed_part::hits),
            transfers(transfer_level::everything)),
      tracks_(home_of(managed_part::tracks), workspace_of(managed_part::tracks),
              transfers(transfer_level::tracks_and_vertices)),
      vertices_(home_of(managed_part::vertices), workspace_of(managed_part::vertices),
                transfers(transfer_level::tracks_and_vertices)) {}

device_lane::~device_lane() {
    // After an exception, kernels may still be using the buffers. Its error has been reported.
    cudaSetDevice(device_);
    cudaStreamSynchronize(stream_.get());
}

// The current device belongs to the thread, and a lane moves from thread to thread.
void device_lane::select_device() const {
    memory::check(cudaSetDevice(device_), "choosing a GPU");
}

buffer_home device_lane::home_of(managed_part part) const {
    return {settings_.variant_of(part), stream_.get(), &caches_->blocks};
}

workspace& device_lane::workspace_of(managed_part part) const {
    return workspaces_->of(settings_.variant_of(part));
}

// The track module needs the most. Sizing for it first means that a shared workspace grows once.
void device_lane::make_workspace_room() const {
    const auto make_room = [&](managed_part part, std::size_t size_bytes) {
        workspace_of(part).make_room(settings_.separate_arrays ? 0 : size_bytes, stream_.get());
    };
    make_room(managed_part::tracks, track_module::workspace_bytes(plan_));
    make_room(managed_part::clusters, cluster_module::workspace_bytes(plan_));
    make_room(managed_part::vertices, vertex_module::workspace_bytes(plan_));
    make_room(managed_part::hits, 0);
}

void device_lane::start(std::span<const raw_event* const> events) {
    const workload::named_range range("pack");
    select_device();
    // The host does all its writing first. On some platforms it may touch managed memory only
    // while the stream is idle.
    beam_spot_.prepare(setup_->host().beam);
    const auto word_starts = clusters_.prepare(setup_->host().feds, events);

    plan_.timer = &timer_;
    plan_.event_count = events.size();
    plan_.room = planner_.plan(word_starts);
    make_workspace_room();
    const std::size_t length = batch_counts<std::uint32_t>::length(events.size());
    plan_.counts = {counts_.for_kernels(length), events.size()};
}

void device_lane::run(module_id module) {
    const workload::named_range range(module_names[static_cast<int>(module)]);
    select_device();
    switch (module) {
        case module_id::beam_spot:
            beam_spot_.run(caches_->streams, caches_->events);
            break;
        case module_id::clusters:
            cluster_arrays_ = clusters_.run(plan_, *setup_);
            break;
        case module_id::hits:
            timer_.begin("hits");
            hit_arrays_ = hits_.run(cluster_arrays_, beam_spot_.join(), *setup_);
            break;
        case module_id::tracks:
            track_arrays_ = tracks_.run(plan_, hit_arrays_, *setup_);
            break;
        case module_id::vertices:
            vertices_.run(plan_, track_arrays_);
            timer_.end();
            beam_spot_.release();
            clusters_.release();
            counts_.download(batch_counts<std::uint32_t>::length(plan_.event_count));
            break;
    }
}

void device_lane::when_done(std::function<void()> wake) {
    select_device();
    // Unlike cudaLaunchHostFunc, this calls back even after a kernel has failed, so the scheduler
    // is never left waiting. wait() then reports the error.
    const auto call = [](cudaStream_t, cudaError_t, void* function) {
        (*std::unique_ptr<std::function<void()>>(static_cast<std::function<void()>*>(function)))();
    };
    auto function = std::make_unique<std::function<void()>>(std::move(wake));
    memory::check(cudaStreamAddCallback(stream_.get(), call, function.get(), 0),
                  "running the pixel kernels");
    [[maybe_unused]] const auto* owned_by_the_callback = function.release();
}

void device_lane::wait() {
    select_device();
    stream_.wait();
    timer_.collect();
}

bool device_lane::fetch_results() {
    const workload::named_range range("fetch");
    select_device();
    const list_sizes sizes = totals();
    if (!planner_.check(sizes)) return false;

    // The counts were fetched first, so only the filled part of each array crosses the bus.
    timer_.begin("download");
    if (transfers(transfer_level::tracks_and_vertices)) {
        tracks_.output().download(sizes.tracks);
        vertices_.output().download(sizes.vertices);
    }
    if (transfers(transfer_level::everything)) {
        clusters_.download(sizes);
        hits_.output().download(sizes.hits);
    }
    timer_.end();
    return true;
}

batch_counts<const std::uint32_t> device_lane::counts() const {
    return {counts_.host().data(), plan_.event_count};
}

list_sizes device_lane::totals() const {
    const auto all = counts();
    return {.words = clusters_.words_of(plan_.event_count - 1).end,
            .errors = *all.error_count,
            .hits = all.hit_starts[plan_.event_count],
            .doublets = *all.doublet_count,
            .links = *all.link_count,
            .tracks = all.track_starts[plan_.event_count],
            .vertices = *all.vertex_count};
}

event_summary device_lane::summary(std::size_t event) const {
    const auto all = counts();
    const index_range tracks = range_of(all.track_starts, event);
    if (transfers(transfer_level::tracks_and_vertices)) {
        tracks_.output().touch(tracks);
        vertices_.output().touch(vertices_of(all, event));
    }
    return {{.modules = all.active_modules[event],
             .digis = clusters_.words_of(event).size(),
             .clusters = range_of(all.hit_starts, event).size(),
             .tracks = tracks.size(),
             .vertices = all.vertex_counts[event]},
            all.good_tracks[event]};
}

event_products device_lane::products(std::size_t event) const {
    const auto all = counts();
    event_products made;
    made.active_module_count = all.active_modules[event];
    if (transfers(transfer_level::tracks_and_vertices)) {
        made.tracks = tracks_.output().copy_of(range_of(all.track_starts, event));
        made.vertices = vertices_.output().copy_of(vertices_of(all, event));
    }
    if (transfers(transfer_level::everything)) {
        clusters_.read(event, totals(), made);
        made.hits = hits_.output().copy_of(range_of(all.hit_starts, event));
    }
    return made;
}

}  // namespace pixeltrack
