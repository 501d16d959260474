// Doublets that share a hit and lie on one helix are linked, and paths of links are track
// candidates.
#pragma once

#include <cmath>

#include "pixeltrack/data/products.hpp"

namespace pixeltrack {

// Doublet (first, middle) links to doublet (middle, last) if the three hits pass two tests.

// Scattering may kink a track by as much as it would a 0.9 GeV particle.
HOST_DEVICE inline float kink_limit_at(const hit& middle) {
    return (middle.module < barrel_module_count ? 0.002F : 0.003F) / 0.9F;
}

// Seen from the side, a helix from the beam line is nearly straight.
class alignas(8) rz_alignment {
public:
    rz_alignment() = default;  // sets nothing, so that one may live in shared memory

    HOST_DEVICE rz_alignment(const hit& middle, const hit& last)
        : middle_r_(middle.r),
          middle_z_(middle.position.z),
          last_r_(last.r),
          last_z_(last.position.z),
          kink_limit_(kink_limit_at(middle)) {}

    // Both sides of the comparison are squared, to avoid a square root.
    HOST_DEVICE bool holds_for(rz_point first) const {
        const float r_span = last_r_ - first.r;
        const float z_span = last_z_ - first.z;
        const float length2 = r_span * r_span + z_span * z_span;
        const float twice_area = z_span * (last_r_ - middle_r_) - (last_z_ - middle_z_) * r_span;
        const float allowed = kink_limit_ * r_span;
        return twice_area * twice_area <= allowed * allowed * length2;
    }

private:
    float middle_r_;
    float middle_z_;
    float last_r_;
    float last_z_;
    float kink_limit_;
};

// Seen along the beam, a helix is a circle, which must pass close to the beam.
HOST_DEVICE inline bool on_circle_from_beam(const hit& first, const hit& middle, const hit& last) {
    const vector3& p = middle.position;
    const float ax = first.position.x - p.x;
    const float ay = first.position.y - p.y;
    const float cx = last.position.x - p.x;
    const float cy = last.position.y - p.y;
    const float a2 = ax * ax + ay * ay;
    const float c2 = cx * cx + cy * cy;
    // (nx, ny) lies along the line from the middle hit to the circle's centre.
    const float nx = a2 * cy - c2 * ay;
    const float ny = c2 * ax - a2 * cx;
    const float n = sqrtf(nx * nx + ny * ny);
    const float curvature = 2 * (ax * cy - ay * cx) / n;

    // Quirk: this keeps the sign, so only positive particles are rejected for low momentum.
    if (curvature > 0.0328407224959F) return false;

    // The centre, in units of the radius. Nothing is divided by a curvature that may be zero.
    const float centre_x = curvature * p.x + nx / n;
    const float centre_y = curvature * p.y + ny / n;
    const float largest_miss = first.module < first_module_of(b2) ? 0.15F : 0.25F;
    return fabsf(sqrtf(centre_x * centre_x + centre_y * centre_y) - 1) <
           largest_miss * fabsf(curvature);
}

// The fishbone. Where modules overlap, one particle leaves two hits on a layer, and so two doublets
// that end on the same hit and point the same way. The longer one is redundant.
//
// The CMS benchmark's outcome depends on the order in which its threads meet the pairs. Here a
// doublet is removed (marked `dead`) if any other makes it redundant, even one that is itself
// removed, so the order does not matter.
HOST_DEVICE inline bool made_redundant_by(doublet candidate, doublet other, const hit* hits) {
    const bool same_module = hits[candidate.inner].module == hits[other.inner].module;
    const vector3& end = hits[candidate.outer].position;
    const vector3& a = hits[candidate.inner].position;
    const vector3& b = hits[other.inner].position;
    const vector3 g{a.x - end.x, a.y - end.y, a.z - end.z};
    const vector3 h{b.x - end.x, b.y - end.y, b.z - end.z};
    const float g2 = g.x * g.x + g.y * g.y + g.z * g.z;
    const float h2 = h.x * h.x + h.y * h.y + h.z * h.z;
    const float overlap = g.x * h.x + g.y * h.y + g.z * h.z;
    if (same_module | (overlap * overlap < 0.99999F * (g2 * h2))) return false;
    return g2 != h2 ? g2 > h2 : candidate.inner > other.inner;
}

// A track's innermost hit must be on one of the first two barrel layers or on a first disk.
HOST_DEVICE inline bool may_start_track(const hit& innermost) {
    const int layer = layer_of(innermost.module);
    return layer == b1 || layer == b2 || layer == plus1 || layer == minus1;
}

// Each doublet has a linked list of its inner neighbours: the linked doublets that end on its inner
// hit.
struct alignas(8) link {
    std::uint32_t inner_doublet;
    std::uint32_t next;  // the following link in the same list
};

struct doublet_graph {
    const hit* hits;
    const doublet* doublets;
    const std::uint32_t* first_link;  // by doublet
    const link* links;
    const bool* dead;  // by doublet: removed by the fishbone
};

// A graph of a derived type may have a quicker overload of this.
HOST_DEVICE inline bool may_start_with(const doublet_graph& graph, std::uint32_t doublet) {
    return may_start_track(graph.hits[graph.doublets[doublet].inner]);
}

// Linked doublets, from the outermost inward.
struct chain {
    std::array<std::uint32_t, max_hits_per_track - 1> doublets;
    int doublet_count;
};

// Calls found(path) for every way of extending `path` inward to a doublet that may start a track,
// skipping dead doublets. Stops if `found` returns false. The depth is a template argument because
// the layers bound it, and because a kernel then needs no call stack.
template <int depth, class graph_type, class function>
HOST_DEVICE bool grow_inward(const graph_type& graph, chain& path, function& found) {
    if constexpr (depth < max_hits_per_track - 1) {
        std::uint32_t next = graph.first_link[path.doublets[depth - 1]];
        while (next != end_of_list) {
            const link own = graph.links[next];
            const std::uint32_t inner = own.inner_doublet;
            next = own.next;
            const bool may_start = may_start_with(graph, inner);
            if (graph.dead[inner]) continue;
            path.doublets[depth] = inner;
            path.doublet_count = depth + 1;
            if (may_start && !found(path)) return false;
            if (!grow_inward<depth + 1>(graph, path, found)) return false;
        }
    }
    return true;
}

// Calls found(path) for each chain whose outermost doublet is `last`. That must not be dead, nor
// the inner neighbour of any doublet that is not dead. A chain need not extend as far inward as it
// could, so the outer parts of long chains are found too.
template <class graph_type = doublet_graph, class function>
HOST_DEVICE void for_each_chain(const graph_type& graph, std::uint32_t last, function&& found) {
    chain path{{last}, 1};
    grow_inward<1>(graph, path, found);
}

// A chain that shares a doublet with a longer one is a duplicate, and is not worth fitting.
// `longest` holds, for each doublet, the length of the longest chain that contains it. Subtracting
// `first_hit` turns the graph's hit indices into indices within the event.
HOST_DEVICE inline track make_track(const doublet_graph& graph, const chain& path,
                                    const std::uint32_t* longest, std::uint32_t first_hit) {
    track made;
    made.hit_count = path.doublet_count + 1;
    // Counting up to a constant lets the compiler unroll the loop and keep the track in registers.
    for (int i = 0; i < max_hits_per_track; ++i) {
        if (i == path.doublet_count)
            made.hits[i] = graph.doublets[path.doublets[0]].outer - first_hit;
        if (i >= path.doublet_count) continue;
        const std::uint32_t index = path.doublets[path.doublet_count - 1 - i];
        made.hits[i] = graph.doublets[index].inner - first_hit;
        if (longest[index] > static_cast<std::uint32_t>(path.doublet_count)) {
            made.quality = track_quality::duplicate;
        }
    }
    return made;
}

}  // namespace pixeltrack
