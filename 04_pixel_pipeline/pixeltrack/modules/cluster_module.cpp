#include "pixeltrack/modules/cluster_module.hpp"

#include <algorithm>

#include "pixeltrack/data/limits.hpp"
#include "pixeltrack/physics/framing.hpp"

namespace pixeltrack {
namespace {

// Packing copies a hundred small blocks an event, none of them in the cache. Left alone, the
// processor would wait for each in turn; asking ahead lets those waits overlap.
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

std::uint32_t cluster_module::prepare(std::span<const std::uint32_t> feds,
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

    std::copy(word_starts_.begin(), word_starts_.end(),
              event_starts_.for_host(word_starts_.size()).data());
    segment_count_ = sources.size();
    const std::span<steps::fed_segment> segments = segments_.for_host(sources.size());
    const std::span<std::uint32_t> words = words_.for_host(word_count);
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
    return word_count;
}

per_event<cluster> cluster_module::run(const batch_plan& plan, const device_conditions& setup) {
    const std::uint32_t word_count = word_starts_.back();
    plan.timer->begin("upload");
    const std::uint32_t* words = words_.upload();
    const steps::fed_segment* segments = segments_.upload();
    // No step writes the starts of its input.
    auto* starts = const_cast<std::uint32_t*>(event_starts_.upload());
    const per_event<digi> digis{digis_.for_kernels(word_count), word_count, starts,
                                plan.event_count};

    plan.timer->begin("unpack");
    steps::unpack({.words = words,
                   .segments = segments,
                   .segment_count = segment_count_,
                   .cabling = setup.cabling(),
                   .gains = setup.gains(),
                   .digis = digis.items,
                   .errors = {errors_.for_kernels(plan.room.errors), plan.room.errors,
                              plan.counts.error_count}},
                  context_);

    const per_event<cluster> clusters{clusters_.for_kernels(plan.room.hits), plan.room.hits,
                                      plan.counts.hit_starts, plan.event_count};
    plan.timer->begin("clusters");
    steps::find_clusters(
        {digis, clusters, hit_of_digi_.for_kernels(word_count), plan.counts.active_modules},
        context_);
    return clusters;
}

void cluster_module::release() {
    words_.take_back();
    segments_.take_back();
    event_starts_.take_back();
}

void cluster_module::download(const list_sizes& sizes) {
    digis_.download(word_starts_.back());
    hit_of_digi_.download(word_starts_.back());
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
