#include "pixeltrack/generator/survey/occupancy.hpp"

namespace pixeltrack::generator {
namespace {

struct interval {
    int first = INT32_MAX;
    int last = -1;

    void include(int value) {
        first = std::min(first, value);
        last = std::max(last, value);
    }
    int length() const { return last - first + 1; }
};

struct outline {
    int pixel_count = 0;
    interval rows;
    interval columns;
};

}  // namespace

void occupancy::add(const event_products& event) {
    modules.add(event.active_module_count);
    digis.add(event.digis.size());
    clusters.add(event.hits.size());
    candidates.add(event.tracks.size());
    good_tracks.add(count_good(event.tracks));
    vertices.add(event.vertices.size());

    std::vector<outline> outlines(event.hits.size());
    for (std::size_t i = 0; i < event.digis.size(); ++i) {
        if (event.hit_of_digi[i] == no_hit) continue;
        outline& shape = outlines[event.hit_of_digi[i]];
        ++shape.pixel_count;
        shape.rows.include(event.digis[i].row);
        shape.columns.include(event.digis[i].column);
        saturated.add(event.digis[i].adc == UINT8_MAX);
    }
    for (std::size_t i = 0; i < event.hits.size(); ++i) {
        cluster_shapes& region = regions[std::min<int>(layer_of(event.hits[i].module), plus1)];
        region.pixels.add(outlines[i].pixel_count);
        region.rows.add(outlines[i].rows.length());
        region.columns.add(outlines[i].columns.length());
        region.charge.add(event.hits[i].charge);
    }
}

}  // namespace pixeltrack::generator
