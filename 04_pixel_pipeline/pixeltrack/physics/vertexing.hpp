// Groups tracks by where they meet the beam line. Each dense group is one collision.
//
// Every track points to its nearest neighbour in a denser spot, which makes trees whose roots are
// the peaks of density. Each tree is then fitted, and split if it looks like two collisions.
//
// All of this works on an event's tracks sorted by z, so that sums always add up in one order.
#pragma once

#include <cmath>
#include <span>

#include "pixeltrack/data/bisection.hpp"
#include "pixeltrack/physics/track_fit.hpp"

namespace pixeltrack {

HOST_DEVICE inline bool suits_vertexing(const track& candidate) {
    return candidate.quality == track_quality::good && candidate.hit_count >= 4 &&
           pt_of(candidate.fit) >= 0.5F;
}

// Where a track meets the beam line.
struct beam_crossing {
    float z;
    float variance;
    float weight;  // its inverse
    float pt2;
    std::uint32_t track;  // its index in the event
    std::uint32_t last_hit;
};

HOST_DEVICE inline beam_crossing crossing_of(const track& source, std::uint32_t index) {
    const float pt = pt_of(source.fit);
    const float variance = source.fit.line_covariance[2];
    // Counting up to a constant lets the compiler keep the track in registers.
    std::uint32_t last_hit = 0;
    for (int n = 0; n < max_hits_per_track; ++n)
        last_hit = n < source.hit_count ? source.hits[n] : last_hit;
    return {source.fit.zip, variance, 1 / variance, pt * pt, index, last_hit};
}

// The sort order. Two tracks with the same fit may each be the peak of a vertex, so their order
// must not depend on where they are stored. If they ended on one hit too, one would be a duplicate.
HOST_DEVICE inline bool comes_before(const beam_crossing& a, const beam_crossing& b) {
    if (a.z != b.z) return a.z < b.z;
    if (a.variance != b.variance) return a.variance < b.variance;
    if (a.pt2 != b.pt2) return a.pt2 < b.pt2;
    return a.last_hit != b.last_hit ? a.last_hit < b.last_hit : a.track < b.track;
}

// --- Trees ---

constexpr float neighbour_reach = 0.07F;

// Calls visit(j, is_neighbour), in order, for each crossing within reach of crossing i. A neighbour
// is another crossing that is compatible with it. Passing that on saves a branch.
template <class function>
HOST_DEVICE void for_each_in_reach(std::span<const beam_crossing> sorted, int i, function visit) {
    const beam_crossing self = sorted[i];
    const int first =
        first_where(0, i, [&](int j) { return self.z - sorted[j].z <= neighbour_reach; });
    const int end = first_where(i, std::ssize(sorted),
                                [&](int j) { return sorted[j].z - self.z > neighbour_reach; });
    for (int j = first; j < end; ++j) {
        const float distance = sorted[j].z - self.z;
        visit(j, (j != i) & (distance * distance <= 9 * (self.variance + sorted[j].variance)));
    }
}

// An imprecise track adds to its neighbours' densities, but cannot be a peak itself.
HOST_DEVICE inline int density_at(std::span<const beam_crossing> sorted, int i) {
    if (sorted[i].variance > 0.01F * 0.01F) return 0;
    int density = 0;
    for_each_in_reach(sorted, i, [&](int, bool is_neighbour) { density += is_neighbour ? 1 : 0; });
    return density;
}

// A root is its own parent.
HOST_DEVICE inline int parent_of(std::span<const beam_crossing> sorted, const int* densities,
                                 int i) {
    int parent = i;
    float nearest = INFINITY;
    for_each_in_reach(sorted, i, [&](int j, bool is_neighbour) {
        const float offset = sorted[j].z - sorted[i].z;
        const bool is_denser = densities[j] > densities[i];
        const bool outranks = is_denser | ((densities[j] == densities[i]) & (offset < 0));
        const float distance = fabsf(offset);
        if (is_neighbour & outranks & (distance < nearest)) {
            parent = j;
            nearest = distance;
        }
    });
    return parent;
}

// The root of crossing i's tree, or `noise` if that tree is too sparse to be a vertex.
HOST_DEVICE inline int root_of(const int* parents, const int* densities, int i) {
    while (parents[i] != i) i = parents[i];
    return densities[i] >= 2 ? i : noise;
}

// --- From a tree to one vertex or two ---

enum class tree_part : std::uint8_t { lower, upper, dropped };

// One tree's crossings, side by side and in order of z, and the part that each belongs to. All
// start in the lower part; a split moves some to the upper.
struct tree {
    std::span<const beam_crossing> crossings;
    tree_part* parts;
};

struct weighted_mean {
    float z;
    float weight;
};

HOST_DEVICE inline weighted_mean mean_of(const tree& tracks, tree_part part) {
    float sum = 0;
    float weight = 0;
    for (std::size_t i = 0; i < tracks.crossings.size(); ++i) {
        const float own_weight = tracks.crossings[i].weight * (tracks.parts[i] == part ? 1 : 0);
        sum += tracks.crossings[i].z * own_weight;
        weight += own_weight;
    }
    return {weight > 0 ? sum / weight : NAN, weight};
}

// Permanently drops the tracks whose chi-squared exceeds the limit. Quirk: the position is not
// computed again without them, and a vertex left with none stays.
HOST_DEVICE inline vertex fit_vertex(const tree& tracks, tree_part part, float chi2_limit) {
    const weighted_mean mean = mean_of(tracks, part);
    vertex fitted{mean.z, mean.weight};
    for (std::size_t i = 0; i < tracks.crossings.size(); ++i) {
        // No branches, so that a lone GPU thread can overlap the loads of several tracks.
        const beam_crossing crossing = tracks.crossings[i];
        const float chi2 = (crossing.z - mean.z) * (crossing.z - mean.z) * crossing.weight;
        const bool belongs = tracks.parts[i] == part;
        const bool counts = belongs & !(chi2 > chi2_limit);
        if (belongs & !counts) tracks.parts[i] = tree_part::dropped;
        fitted.chi2 += counts ? chi2 : 0;
        fitted.sum_pt2 += counts ? crossing.pt2 : 0;
        fitted.degrees_of_freedom += counts ? 1 : 0;
    }
    if (fitted.degrees_of_freedom > 0) fitted.weight *= fitted.degrees_of_freedom / fitted.chi2;
    return fitted;
}

// Puts each remaining track in the part that goes_lower(z) picks. Returns whether any moved.
template <class function>
HOST_DEVICE bool assign_parts(const tree& tracks, function goes_lower) {
    bool moved = false;
    for (std::size_t i = 0; i < tracks.crossings.size(); ++i) {
        const tree_part old = tracks.parts[i];
        const auto side = goes_lower(tracks.crossings[i].z) ? tree_part::lower : tree_part::upper;
        const tree_part part = old == tree_part::dropped ? old : side;
        moved |= part != old;
        tracks.parts[i] = part;
    }
    return moved;
}

// Splits a vertex that fits badly by k-means clustering with k = 2. Keeps the split if the two
// means are at least two standard deviations apart.
HOST_DEVICE inline bool try_to_split(const tree& tracks, const vertex& whole) {
    const int freedom = whole.degrees_of_freedom;
    // Quirk: the 512 is the size of a buffer in the CMS benchmark.
    if (freedom < 4 || freedom >= 512 || whole.chi2 < 9.0F * freedom) return false;

    assign_parts(tracks, [&](float z) { return z < whole.z; });
    weighted_mean lower{};
    weighted_mean upper{};
    bool moved = true;
    for (int round = 0; round < 20 && moved; ++round) {
        lower = mean_of(tracks, tree_part::lower);
        upper = mean_of(tracks, tree_part::upper);
        moved =
            assign_parts(tracks, [&](float z) { return fabsf(z - lower.z) < fabsf(z - upper.z); });
    }

    // An empty part has a NaN for its mean, and fails.
    const float gap = upper.z - lower.z;
    if (gap * gap / (1 / lower.weight + 1 / upper.weight) >= 4) return true;
    assign_parts(tracks, [](float) { return true; });
    return false;
}

// Fits, splits at most once, and fits again. Calls found(vertex, part) for each vertex.
template <class function>
HOST_DEVICE void fit_tree(const tree& tracks, function found) {
    for (std::size_t i = 0; i < tracks.crossings.size(); ++i) tracks.parts[i] = tree_part::lower;
    const vertex whole = fit_vertex(tracks, tree_part::lower, 50);
    const bool split = try_to_split(tracks, whole);
    const bool unchanged = !split && whole.degrees_of_freedom + 1 == std::ssize(tracks.crossings);
    found(unchanged ? whole : fit_vertex(tracks, tree_part::lower, 5000), tree_part::lower);
    if (split) found(fit_vertex(tracks, tree_part::upper, 5000), tree_part::upper);
}

// --- The final list ---

// A vertex, and its tree's range of crossings. Its tracks are those in the range with this `part`.
struct found_vertex {
    vertex value;
    std::uint32_t first_crossing;
    std::uint32_t crossing_count;
    tree_part part;
};

// The hardest collision comes first. The CMS benchmark compares only 16 bits of each sum, and so
// may swap two that are within 0.8%.
HOST_DEVICE inline bool comes_before(const found_vertex& a, const found_vertex& b) {
    if (a.value.sum_pt2 != b.value.sum_pt2) return a.value.sum_pt2 > b.value.sum_pt2;
    if (a.first_crossing != b.first_crossing) return a.first_crossing < b.first_crossing;
    return a.part < b.part;
}

// Sets `vertex` in each of a vertex's tracks to `place`, its index in the final list. The call for
// a tree's lower part also marks the tree's dropped tracks as outliers.
HOST_DEVICE inline void label_tracks(const found_vertex& found, int place,
                                     const beam_crossing* crossings, const tree_part* parts,
                                     track* tracks) {
    for (std::uint32_t n = 0; n < found.crossing_count; ++n) {
        const std::uint32_t i = found.first_crossing + n;
        if (parts[i] == found.part) tracks[crossings[i].track].vertex = place;
        if (parts[i] == tree_part::dropped && found.part == tree_part::lower) {
            tracks[crossings[i].track].vertex = outlier;
        }
    }
}

}  // namespace pixeltrack
