// From raw words to hits.

#include <algorithm>

#include "pixeltrack/cpu/groups.hpp"
#include "pixeltrack/cpu/labelling.hpp"
#include "pixeltrack/cpu/reconstruct.hpp"
#include "pixeltrack/data/limits.hpp"
#include "pixeltrack/physics/calibration.hpp"
#include "pixeltrack/physics/clustering.hpp"
#include "pixeltrack/physics/framing.hpp"
#include "pixeltrack/physics/hit_position.hpp"
#include "pixeltrack/physics/unpacking.hpp"

namespace pixeltrack::cpu {
namespace {

// The gain table is too large for the cache. In a loop that does nothing but fetch from it, the CPU
// waits for many cells at once.
void calibrate_all(std::span<digi> digis, const gain_view& gains) {
    std::vector<const gain_cell*> wanted(digis.size(), gains.cells);
    for (std::size_t i = 0; i < digis.size(); ++i) {
        if (digis[i].usable()) wanted[i] = &gains.cell_of(digis[i]);
    }
    std::vector<gain_cell> cells(digis.size());
    for (std::size_t i = 0; i < digis.size(); ++i) cells[i] = *wanted[i];
    for (std::size_t i = 0; i < digis.size(); ++i) {
        if (digis[i].usable()) digis[i] = calibrate(digis[i], cells[i], gains.encoding);
    }
}

// Removes the clusters that fail the charge cut, and renumbers the others.
void apply_charge_cut(std::vector<cluster>& clusters, std::span<std::int32_t> hit_of_digi) {
    std::vector<std::int32_t> new_numbers(clusters.size(), no_hit);
    std::int32_t kept_count = 0;
    for (std::size_t i = 0; i < clusters.size(); ++i) {
        if (!passes_charge_cut(clusters[i].module, clusters[i].charge)) continue;
        new_numbers[i] = kept_count;
        clusters[kept_count++] = clusters[i];
    }
    clusters.resize(kept_count);
    for (std::int32_t& number : hit_of_digi) {
        if (number != no_hit) number = new_numbers[number];
    }
}

}  // namespace

void unpack(const conditions& setup, const raw_event& event, event_products& products) {
    const gain_view gains{setup.gains.encoding, setup.gains.ranges.data(),
                          setup.gains.cells.data()};
    const std::vector<fed_words> sources = words_by_fed(setup.feds, event);
    std::size_t word_count = 0;
    for (const fed_words& source : sources) word_count += source.words.size();
    enforce(limits::words, word_count);

    std::vector<digi>& digis = products.digis;
    digis.reserve(word_count);
    for (const auto& [fed, words] : sources) {
        const std::size_t first = digis.size();
        for (const std::uint32_t word : words) {
            const decoded_word decoded = decode(word, fed, setup.cabling.data());
            if (decoded.error != error_type::none) {
                products.errors.push_back(error_record(decoded, word, fed, digis.size()));
            }
            digis.push_back(decoded.pixel);
        }
        calibrate_all(std::span(digis).subspan(first), gains);
    }
}

std::vector<cluster> find_clusters(event_products& products) {
    const std::span<const digi> digis = products.digis;
    const groups by_module(module_count, [&](auto add) {
        for (std::uint32_t i = 0; i < digis.size(); ++i) {
            if (digis[i].usable()) add(digis[i].module, i);
        }
    });

    // An entry is first a digi's label, then its cluster, and after the charge cut its hit.
    std::vector<std::int32_t>& numbers = products.hit_of_digi;
    numbers.assign(digis.size(), no_hit);
    products.active_module_count = 0;
    labelling picture(by_module.members.size());
    for (int module = 0; module < module_count; ++module) {
        if (!by_module[module].empty()) ++products.active_module_count;
        for (const std::uint32_t i : by_module[module]) numbers[i] = picture.draw(digis[i]);
        for (const std::uint32_t i : by_module[module]) picture.erase(digis[i]);
    }

    const auto [cluster_of, cluster_count] = picture.number_clusters();
    std::vector<cluster> clusters(cluster_count);
    for (const std::uint32_t i : by_module.members) {
        numbers[i] = cluster_of[numbers[i]];
        add_pixel(clusters[numbers[i]], digis[i]);
    }
    apply_charge_cut(clusters, numbers);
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
