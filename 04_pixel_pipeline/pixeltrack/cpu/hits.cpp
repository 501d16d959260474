// From raw words to hits.

#include <algorithm>

#include "pixeltrack/cpu/groups.hpp"
#include "pixeltrack/cpu/reconstruct.hpp"
#include "pixeltrack/data/limits.hpp"
#include "pixeltrack/physics/calibration.hpp"
#include "pixeltrack/physics/clustering.hpp"
#include "pixeltrack/physics/framing.hpp"
#include "pixeltrack/physics/hit_position.hpp"
#include "pixeltrack/physics/unpacking.hpp"

namespace pixeltrack::cpu {
namespace {

// A picture of one module, with a blank border so that every pixel has eight neighbours.
class module_image {
public:
    static constexpr std::int32_t blank = -1;

    std::int32_t& at(int row, int column) { return cells_[(column + 1) * height + row + 1]; }

private:
    static constexpr int height = rows_per_module + 2;
    std::vector<std::int32_t> cells_ =
        std::vector<std::int32_t>(std::size_t{height} * (columns_per_module + 2), blank);
};

// Marks the pixels that have fired but are not yet in a cluster.
constexpr std::int32_t unvisited = -2;

// Paints `number` over every fired pixel that is connected to `seed`.
void flood_fill(module_image& image, digi seed, std::int32_t number,
                std::vector<std::pair<int, int>>& pending) {
    image.at(seed.row, seed.column) = number;
    pending.assign(1, {seed.row, int{seed.column}});
    while (!pending.empty()) {
        const auto [row, column] = pending.back();
        pending.pop_back();
        for (int c = column - 1; c <= column + 1; ++c) {
            for (int r = row - 1; r <= row + 1; ++r) {
                if (image.at(r, c) != unvisited) continue;
                image.at(r, c) = number;
                pending.emplace_back(r, c);
            }
        }
    }
}

// Adds one module's clusters to `clusters`, and leaves the image blank again.
void cluster_module(std::span<const std::uint32_t> members, module_image& image,
                    event_products& products, std::vector<cluster>& clusters) {
    const auto cell_of = [&](std::uint32_t i) -> std::int32_t& {
        return image.at(products.digis[i].row, products.digis[i].column);
    };
    for (const std::uint32_t i : members) cell_of(i) = unvisited;

    std::vector<cluster> found;
    std::vector<std::pair<int, int>> pending;
    for (const std::uint32_t i : members) {
        if (cell_of(i) == unvisited) {
            flood_fill(image, products.digis[i], std::ssize(found), pending);
            found.emplace_back();
        }
        add_pixel(found[cell_of(i)], products.digis[i]);
    }

    std::vector<std::int32_t> hit_of_found;
    for (const cluster& candidate : found) {
        const bool kept = passes_charge_cut(candidate.module, candidate.charge);
        hit_of_found.push_back(kept ? std::ssize(clusters) : no_hit);
        if (kept) clusters.push_back(candidate);
    }
    for (const std::uint32_t i : members) products.hit_of_digi[i] = hit_of_found[cell_of(i)];
    for (const std::uint32_t i : members) cell_of(i) = module_image::blank;
}

}  // namespace

void unpack(const conditions& setup, const raw_event& event, event_products& products) {
    const gain_view gains{setup.gains.encoding, setup.gains.ranges.data(),
                          setup.gains.cells.data()};
    const std::vector<fed_words> sources = words_by_fed(setup.feds, event);
    std::size_t word_count = 0;
    for (const fed_words& source : sources) word_count += source.words.size();
    enforce(limits::words, word_count);

    products.digis.reserve(word_count);
    for (const auto& [fed, words] : sources) {
        for (const std::uint32_t word : words) {
            const decoded_word decoded = decode(word, fed, setup.cabling.data());
            if (decoded.error != error_type::none) {
                products.errors.push_back(error_record(decoded, word, fed, products.digis.size()));
            }
            const bool is_pixel = decoded.pixel.module != no_module;
            products.digis.push_back(is_pixel ? calibrate(decoded.pixel, gains) : digi{});
        }
    }
}

std::vector<cluster> find_clusters(event_products& products) {
    const groups by_module(module_count, [&](auto add) {
        for (std::uint32_t i = 0; i < products.digis.size(); ++i) {
            if (products.digis[i].usable()) add(products.digis[i].module, i);
        }
    });

    products.hit_of_digi.assign(products.digis.size(), no_hit);
    products.active_module_count = 0;
    std::vector<cluster> clusters;
    module_image image;
    for (int module = 0; module < module_count; ++module) {
        if (by_module[module].empty()) continue;
        ++products.active_module_count;
        cluster_module(by_module[module], image, products, clusters);
    }
    enforce(limits::hits, clusters.size());
    return clusters;
}

std::vector<hit> make_hits(const conditions& setup, std::span<const cluster> clusters) {
    const geometry_view geometry{setup.geometry.sensor, setup.geometry.modules.data()};
    std::vector<hit> hits(clusters.size());
    std::transform(clusters.begin(), clusters.end(), hits.begin(), [&](const cluster& source) {
        return make_hit(source, geometry, setup.beam.position);
    });
    return hits;
}

}  // namespace pixeltrack::cpu
