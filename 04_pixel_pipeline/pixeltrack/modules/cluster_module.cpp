#include "pixeltrack/modules/cluster_module.hpp"

#include <algorithm>

#include "pixeltrack/data/limits.hpp"
#include "pixeltrack/physics/framing.hpp"

namespace pixeltrack {
namespace {

// Packing copies a hundred small arrays for each event, none of them in the CPU's cache. A software
// prefetch lets those cache misses overlap.
void fetch_into_cache(std::span<const std::uint32_t> words) {
    constexpr std::size_t words_per_cache_line = 16;
    for (std::size_t i = 0; i < words.size(); i += words_per_cache_line) {
        __builtin_prefetch(&words[i], 0, 2);
    }
}

void fetch_headers_and_trailers(const raw_event& event) {
    for (const fed_block& block : event.blocks) {
        if (block.payload.empty()) continue;
        __builtin_prefetch(&block.payload.front());
        __builtin_prefetch(&block.payload.back());
    }
}

}  // namespace

std::span<const std::uint32_t> cluster_module::prepare(std::span<const std::uint32_t> feds,
                                                       std::span<const raw_event* const> events) {
    std::vector<fed_words> sources;
    std::size_t word_count = 0;
    word_starts_.assign(1, 0);
    for (const raw_event* event : events) {
        fetch_headers_and_trailers(*event);
        for (const fed_words& source : words_by_fed(feds, *event)) {
            sources.push_back(source);
            word_count += source.words.size();
        }
        enforce(limits::words, word_count);
        word_starts_.push_back(word_count);
    }

    // A board that sent nothing leaves an empty segment, so that the launch is always the same.
    segment_count_ = feds.size() * events.size();
    // The segments, the events' starts and the words share a buffer, so that one call copies them.
    const std::span<std::uint32_t> upload =
        words_.for_host(segment_words() + word_starts_.size() + word_count);
    const std::span segments(reinterpret_cast<steps::fed_segment*>(upload.data()), segment_count_);
    std::ranges::fill(segments.subspan(sources.size()), steps::fed_segment{});
    std::ranges::copy(word_starts_, upload.begin() + segment_words());
    const std::span<std::uint32_t> words = upload.last(word_count);
    index_range place;
    for (std::size_t i = 0; i < sources.size(); ++i) {
        place = {place.end, place.end + static_cast<std::uint32_t>(sources[i].words.size())};
        if (i + 1 < sources.size()) {
            fetch_into_cache(sources[i + 1].words);
            fetch_into_cache(words.subspan(place.end, sources[i + 1].words.size()));
        }
        std::copy_n(sources[i].words.data(), place.size(), &words[place.first]);
        segments[i] = {place, sources[i].fed};
    }
    return word_starts_;
}

per_event<cluster> cluster_module::run(const batch_plan& plan, const device_conditions& setup) {
    const list_sizes& room = plan.room;
    plan.timer->begin("upload");
    const std::uint32_t* upload = words_.upload();
    const auto* segments = reinterpret_cast<const steps::fed_segment*>(upload);
    // No step writes the starts of its input.
    auto* starts = const_cast<std::uint32_t*>(upload + segment_words());
    const std::uint32_t* words = starts + word_starts_.size();

    workspace::turn turn(space_, home_.stream);
    const auto room_in = [&]<class T>(lane_buffer<T>& own, std::size_t count) {
        return downloads_ ? own.for_kernels(count) : turn.for_all_steps<T>(own.name(), count);
    };
    const per_event<digi> digis{room_in(digis_, room.words), room.words, starts, plan.event_count};
    const append_list<readout_error> errors{room_in(errors_, room.errors), room.errors,
                                            plan.counts.error_count};
    std::int32_t* hit_of_digi = room_in(hit_of_digi_, room.words);
    const per_event<cluster> clusters{clusters_.for_kernels(room.hits), room.hits,
                                      plan.counts.hit_starts, plan.event_count};

    graph_.run(plan, turn, words, [&] {
        // This module comes first, so it clears every module's counts. In a graph that is no call.
        turn.fill(plan.counts.all, plan.counts.length(plan.event_count), 0);
        plan.timer->begin("unpack");
        steps::unpack(
            {words, segments, segment_count_, setup.cabling(), setup.gains(), digis.items, errors},
            turn.next_step());
        plan.timer->begin("clusters");
        steps::find_clusters({digis, clusters, hit_of_digi, plan.counts.active_modules},
                             turn.next_step());
    });
    return clusters;
}

void cluster_module::release() {
    words_.take_back();
}

void cluster_module::download(const list_sizes& sizes) {
    digis_.download(sizes.words);
    hit_of_digi_.download(sizes.words);
    errors_.download(sizes.errors);
}

void cluster_module::read(std::size_t event, const list_sizes& sizes,
                          event_products& products) const {
    const index_range words = words_of(event);
    products.digis = digis_.copy_of(words);
    products.hit_of_digi = hit_of_digi_.copy_of(words);
    for (readout_error error : errors_.host().first(sizes.errors)) {
        if (error.position < words.first || error.position >= words.end) continue;
        error.position -= words.first;
        products.errors.push_back(error);
    }
    std::sort(products.errors.begin(), products.errors.end(),
              [](const auto& a, const auto& b) { return a.position < b.position; });
}

}  // namespace pixeltrack
