// From track candidates to helices.
//
// One fit is a long chain of arithmetic, in which most steps wait for the one before. So tracks are
// fitted several at a time, as on a GPU: the compiler vectorises a loop over tracks, and each
// element of a vector does a thread's work.

#include <algorithm>

#include "pixeltrack/cpu/reconstruct.hpp"
#include "pixeltrack/cpu/vectorised.hpp"
#include "pixeltrack/physics/track_fit.hpp"

namespace pixeltrack::cpu {
namespace {

constexpr std::size_t group_size = 16;

// A group of records as a structure of arrays, with an array for every 4 bytes of a record. One
// load then fetches the same member of several records. The copies use the builtin, since Ubuntu's
// std::memcpy checks its bounds, and that would keep the loop from being vectorised.
template <class record>
class side_by_side {
    static_assert(sizeof(record) % 4 == 0);

public:
    void set(std::size_t i, const record& value) {
        const auto* bytes = reinterpret_cast<const char*>(&value);
        for (std::size_t w = 0; w < words_.size(); ++w)
            __builtin_memcpy(&words_[w][i], bytes + 4 * w, 4);
    }

    record operator[](std::size_t i) const {
        record value;
        auto* bytes = reinterpret_cast<char*>(&value);
        for (std::size_t w = 0; w < words_.size(); ++w)
            __builtin_memcpy(bytes + 4 * w, &words_[w][i], 4);
        return value;
    }

private:
    std::array<std::array<float, group_size>, sizeof(record) / 4> words_{};
};

// Tracks that are fitted on n hits.
template <std::size_t n>
struct track_group {
    std::array<side_by_side<hit>, n> hits;
    std::array<side_by_side<vector3>, n> x_axes;  // of the hits' modules
    std::array<side_by_side<vector3>, n> y_axes;
    side_by_side<track_fit> fits;

    VECTORISED void fit() noexcept {
        for (std::size_t i = 0; i < group_size; ++i) {
            std::array<measurement, n> measurements;
            for (std::size_t h = 0; h < n; ++h) {
                module_geometry module;
                module.x_axis = x_axes[h][i];
                module.y_axis = y_axes[h][i];
                measurements[h] = measurement_of(hits[h][i], module);
            }
            fits.set(i, fit_helix(measurements));
        }
    }
};

template <std::size_t n>
void fit_all(const conditions& setup, std::span<const hit> hits, std::span<track* const> tracks) {
    track_group<n> group;
    for (std::size_t first = 0; first < tracks.size(); first += group_size) {
        // The last group may not be full. Its other places are fitted too, and ignored.
        const std::size_t count = std::min(group_size, tracks.size() - first);
        for (std::size_t i = 0; i < count; ++i) {
            for (std::size_t h = 0; h < n; ++h) {
                const hit& source = hits[tracks[first + i]->hits[h]];
                group.hits[h].set(i, source);
                group.x_axes[h].set(i, setup.geometry.modules[source.module].x_axis);
                group.y_axes[h].set(i, setup.geometry.modules[source.module].y_axis);
            }
        }
        group.fit();
        for (std::size_t i = 0; i < count; ++i) tracks[first + i]->fit = group.fits[i];
    }
}

}  // namespace

// Gives each track what fit_track() would.
void fit_tracks(const conditions& setup, std::span<const hit> hits, std::span<track> tracks) {
    std::vector<track*> triplets;
    std::vector<track*> longer;
    for (track& candidate : tracks) {
        if (candidate.quality == track_quality::duplicate) continue;
        (candidate.hit_count == 3 ? triplets : longer).push_back(&candidate);
        candidate.fitted = true;
    }
    fit_all<3>(setup, hits, triplets);
    fit_all<4>(setup, hits, longer);
}

}  // namespace pixeltrack::cpu
