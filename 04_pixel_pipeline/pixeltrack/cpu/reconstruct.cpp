#include "pixeltrack/cpu/reconstruct.hpp"

namespace pixeltrack {

event_products reconstruct(const conditions& setup, const raw_event& event) {
    event_products products;
    cpu::unpack(setup, event, products);
    products.hits = cpu::make_hits(setup, cpu::find_clusters(products));
    products.tracks = cpu::find_ntuplets(products.hits, cpu::find_doublets(products.hits));
    cpu::fit_tracks(setup, products.hits, products.tracks);
    cpu::judge_quality(products.hits.size(), products.tracks);
    products.vertices = cpu::find_vertices(products.tracks);
    return products;
}

expected_counts counts_of(const event_products& products) {
    const auto count = [](const auto& list) { return static_cast<std::uint32_t>(list.size()); };
    return {products.active_module_count, count(products.digis), count(products.hits),
            count(products.tracks), count(products.vertices)};
}

}  // namespace pixeltrack
