// The two steps that the benchmark times.

#include <numeric>

#include "acts/serial.hpp"

namespace acts {

// A counting sort for each event: count, scan, fill.
binned_batch bin_points(const event_batch& batch) {
    binned_batch binned{std::vector<binned_point>(batch.points().size()), {}};
    std::vector<binned_point> prepared;
    for (index_t event = 0; event < batch.event_count(); ++event) {
        index_t places[bin_count + 1] = {};
        prepared.clear();
        for (index_t i = batch.starts()[event]; i < batch.starts()[event + 1]; ++i) {
            prepared.push_back(prepare_point(batch.points().data(), i));
            ++places[bin_of(prepared.back())];
        }
        std::exclusive_scan(places, std::end(places), places, batch.starts()[event]);
        binned.starts.insert(binned.starts.end(), places, std::end(places));
        for (const binned_point& each : prepared) binned.points[places[bin_of(each)]++] = each;
    }
    return binned;
}

std::vector<seed> find_seeds(const binned_batch& binned) {
    std::vector<seed> seeds;
    std::vector<doublet> tops;
    for (index_t event = 0; event < binned.starts.size() / (bin_count + 1); ++event) {
        const point_grid grid = binned.grids().of_event(event);
        const index_range middles = grid.on_layer(middle_layer);
        for (index_t i = middles.first; i < middles.end; ++i) {
            const binned_point middle = grid.points[i];
            tops.clear();
            for_each_top(grid, middle, [&](const binned_point& top) {
                tops.push_back(make_doublet(middle, top));
            });
            const stored_doublets each_top{tops.data(), static_cast<index_t>(tops.size())};
            best_seeds best{};
            for_each_bottom(grid, middle, [&](const binned_point& bottom) {
                offer_triplets(middle, make_doublet(middle, bottom), each_top, event, best);
            });
            for (int n = 0; n < best.count; ++n) seeds.push_back(best.items[n]);
        }
    }
    return seeds;
}

void list_all_modules(const module_search& search) {
    for (index_t track = 0; track < search.track_count; ++track) list_modules(search, track);
}

}  // namespace acts
