#include "pixeltrack/app/histograms.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <functional>
#include <numbers>

#include "pixeltrack/physics/track_fit.hpp"
#include "system/files.hpp"

namespace pixeltrack {

constexpr int histogram_format_version = 1;

void histogram_set::histogram::fill(double value) {
    const std::size_t bin_count = entries.size() - 2;
    if (value < low) {
        ++entries.front();
    } else if (value < high) {
        ++entries[1 + static_cast<std::size_t>((value - low) / (high - low) * bin_count)];
    } else {
        ++entries.back();
    }
}

histogram_set::histogram& histogram_set::named(std::string_view name, int bin_count, double low,
                                               double high) {
    histogram& found = histograms_.try_emplace(name, histogram{low, high, {}}).first->second;
    found.entries.resize(bin_count + 2);
    return found;
}

void histogram_set::add(const event_products& made) {
    std::vector<digi> digis;
    std::copy_if(made.digis.begin(), made.digis.end(), std::back_inserter(digis),
                 [](digi pixel) { return pixel.usable(); });
    std::vector<track> good;
    std::copy_if(made.tracks.begin(), made.tracks.end(), std::back_inserter(good),
                 [](const track& each) { return each.quality == track_quality::good; });

    const std::lock_guard lock(mutex_);
    const auto fill = [&](std::string_view name, int bin_count, double low, double high,
                          const auto& items, auto value_of) {
        histogram& target = named(name, bin_count, low, high);
        for (const auto& item : items) target.fill(std::invoke(value_of, item));
    };
    constexpr double pi = std::numbers::pi;

    named("event_modules", 100, 1500, 2000).fill(made.active_module_count);
    named("event_digis", 100, 0, 100'000).fill(made.digis.size());
    named("event_hits", 100, 0, 30'000).fill(made.hits.size());
    named("event_tracks", 100, 0, 15'000).fill(made.tracks.size());
    named("event_vertices", 60, 0, 60).fill(made.vertices.size());

    fill("digi_charge", 100, 0, 50'000, digis, &digi::charge);

    fill("hit_charge", 100, 0, 400'000, made.hits, &hit::charge);
    fill("hit_local_x", 100, -1, 1, made.hits, &hit::local_x);
    fill("hit_local_y", 140, -3.5, 3.5, made.hits, &hit::local_y);
    fill("hit_r", 100, 0, 20, made.hits, &hit::r);
    fill("hit_z", 120, -60, 60, made.hits, [](const hit& h) { return h.position.z; });
    fill("hit_x_size", 100, 0, 200, made.hits, &hit::x_size);
    fill("hit_y_size", 100, 0, 200, made.hits, &hit::y_size);

    fill("track_quality", 3, 0, 3, made.tracks, [](const track& t) { return int(t.quality); });
    fill("good_track_hits", 4, 3, 7, good, &track::hit_count);
    fill("good_track_pt", 100, 0, 10, good, [](const track& t) { return pt_of(t.fit); });
    fill("good_track_eta", 60, -3, 3, good, [](const track& t) { return eta_of(t.fit); });
    fill("good_track_phi", 64, -pi, pi, good, [](const track& t) { return t.fit.phi; });
    fill("good_track_tip", 100, -0.5, 0.5, good, [](const track& t) { return t.fit.tip; });
    fill("good_track_zip", 120, -12, 12, good, [](const track& t) { return t.fit.zip; });
    fill("good_track_chi2", 100, 0, 25, good, [](const track& t) { return t.fit.chi2; });

    fill("vertex_z", 120, -12, 12, made.vertices, &vertex::z);
    fill("vertex_chi2", 100, 0, 400, made.vertices, &vertex::chi2);
    fill("vertex_ndof", 100, 0, 200, made.vertices, &vertex::degrees_of_freedom);
    fill("vertex_sum_pt2", 100, 0, 4000, made.vertices, &vertex::sum_pt2);
}

void histogram_set::write(const std::filesystem::path& path) const {
    std::string text = "histogram,low,high,entries,format_version\n";
    for (const auto& [name, each] : histograms_) {
        const std::size_t last = each.entries.size() - 1;
        const double width = (each.high - each.low) / (last - 1);
        for (std::size_t bin = 0; bin <= last; ++bin) {
            const double low = bin == 0 ? -HUGE_VAL : each.low + (bin - 1) * width;
            const double high = bin == last ? HUGE_VAL : each.low + bin * width;
            text += fmt::format("{},{:g},{:g},{},{}\n", name, low, high, each.entries[bin],
                                histogram_format_version);
        }
    }
    os::write_file(path, text);
}

}  // namespace pixeltrack
