#include "original.hpp"

#include <cstring>

using acts::index_t;
using std::to_string;

namespace {

std::string complaint(const std::string& what, const std::string& expected,
                      const std::string& observed, const char* question) {
    return what + "\n      expected  " + expected + "\n      observed  " + observed + "\n" +
           question;
}

std::string index_text(index_t index) {
    return index == acts::none ? "acts::none" : to_string(index);
}

template <class kind>
bool is_at(const std::vector<decltype(kind::mask)>& masks, index_t index, const outline* edge) {
    const auto* linked = dynamic_cast<const kind*>(edge);
    // A mask is a few doubles with no padding, and a copy has the same bits.
    return linked != nullptr && index < masks.size() &&
           std::memcmp(&masks[index], &linked->mask, sizeof linked->mask) == 0;  // NOLINT
}

}  // namespace

original::original(int module_count) : tubes_(6) {
    constexpr double half_z = 200;
    constexpr double walls[] = {0, 26, 40, 66, 80, 106, 120};
    const outline* wall_within = nullptr;
    for (int i = 0; i < 6; ++i) {
        const outline* wall = keep<cylinder_outline>({walls[i + 1], half_z});
        const outline* end = keep<ring_outline>({walls[i], walls[i + 1]});
        tubes_[i].portals = {{{}, wall, +1, i < 5 ? &tubes_[i + 1] : nullptr},
                             {{.translation = {0, 0, -half_z}}, end, -1},
                             {{.translation = {0, 0, +half_z}}, end, +1}};
        if (i > 0) tubes_[i].portals.push_back({{}, wall_within, -1, &tubes_[i - 1]});
        wall_within = wall;
    }
    for (int layer = 1; layer < 6; layer += 2) {
        // Every module stays within its volume, and clear of the others.
        const double radius = walls[layer] + 4;
        const double half_x = 0.25 * radius;
        const outline* const edges[] = {
            keep<rectangle_outline>({half_x, 19}), keep<trapezoid_outline>({3, half_x, 18}),
            keep<ring_outline>({2, 7}), keep<rectangle_outline>({half_x - 1, 17})};
        for (int i = 0; i < module_count; ++i) {
            const double phi = layer + 2 * acts::pi * (i % 12) / 12;
            const int row = i / 12;
            tubes_[layer].modules.push_back(
                {{{{{-sin(phi), 0, cos(phi)}, {cos(phi), 0, sin(phi)}, {0, 1, 0}}},
                  {radius * cos(phi), radius * sin(phi), 40.0 * row - 80}},
                 edges[(i + row) % 4]});
        }
    }
    for (const int i : {0, 4, 1, 5, 3, 2}) listed_.push_back(&tubes_[i]);
}

int original::modules_crossed(const acts::free_track<double>& track) const {
    int count = 0;
    for (const linked_volume& tube : tubes_) {
        for (const linked_surface& each : tube.modules) {
            const auto normal = each.place.axis(2);
            const double distance =
                dot(normal, each.place.translation - track.position) / dot(normal, track.direction);
            const auto local = each.place.to_local(track.position + distance * track.direction);
            count += distance > 0 && each.edge->contains(local);
        }
    }
    return count;
}

std::string original::difference(const linked_surface& linked, const acts::surface& indexed,
                                 const acts::detector_arrays<double>& arrays) const {
    if (indexed.transform >= arrays.transforms.size() ||
        arrays.transforms[indexed.transform].rotation != linked.place.rotation ||
        arrays.transforms[indexed.transform].translation != linked.place.translation) {
        return complaint("transform is wrong", "the index of its `place` in `transforms`",
                         index_text(indexed.transform), "");
    }
    const char* const arrays_by_shape[] = {"rectangles", "trapezoids", "rings", "cylinders"};
    const std::string array = arrays_by_shape[static_cast<int>(linked.edge->shape())];
    if (indexed.shape != linked.edge->shape())
        return complaint("shape is wrong", "that of `" + array + "`", "another", "");
    if (!is_at<rectangle_outline>(arrays.rectangles, indexed.mask, linked.edge) &&
        !is_at<trapezoid_outline>(arrays.trapezoids, indexed.mask, linked.edge) &&
        !is_at<ring_outline>(arrays.rings, indexed.mask, linked.edge) &&
        !is_at<cylinder_outline>(arrays.cylinders, indexed.mask, linked.edge)) {
        return complaint("mask is wrong", "the index of its outline's mask in `" + array + "`",
                         index_text(indexed.mask), "Each shape's array counts from 0.");
    }
    if (indexed.exit_side != linked.exit_side) {
        return complaint("exit_side is wrong", to_string(linked.exit_side),
                         to_string(indexed.exit_side), "");
    }
    index_t next = acts::none;
    for (index_t i = 0; i < listed_.size(); ++i)
        if (listed_[i] == linked.next) next = i;
    if (indexed.next_volume == next) return "";
    return complaint("next_volume is wrong", index_text(next), index_text(indexed.next_volume),
                     next == acts::none ? "Its `next` is null, and 0 is a volume like any other."
                                        : "Had that volume got its index by then?");
}

std::string original::difference_from(const acts::detector_arrays<double>& arrays) const {
    if (arrays.volumes.size() != listed_.size()) {
        return complaint("`volumes` has the wrong size", to_string(listed_.size()),
                         to_string(arrays.volumes.size()), "flatten must add a record for each.");
    }
    for (std::size_t v = 0; v < listed_.size(); ++v) {
        const std::string volume = "volumes[" + to_string(v) + "].";
        if (arrays.volumes[v].grid != acts::none)
            return complaint(volume + "grid is wrong", "acts::none", "an index", "");
        for (const bool is_portal : {true, false}) {
            const auto& linked = is_portal ? listed_[v]->portals : listed_[v]->modules;
            const auto [first, end] =
                is_portal ? arrays.volumes[v].portals : arrays.volumes[v].modules;
            const std::string range = volume + (is_portal ? "portals" : "modules");
            if (first + linked.size() != end || end > arrays.surfaces.size()) {
                return complaint(range + " is wrong",
                                 "{first, first + " + to_string(linked.size()) + "}, within the " +
                                     to_string(arrays.surfaces.size()) + " surfaces",
                                 "{" + to_string(first) + ", " + to_string(end) + "}",
                                 "A range's `end` is the index after its last surface.");
            }
            for (index_t i = first; i < end; ++i) {
                const std::string fault = difference(linked[i - first], arrays.surfaces[i], arrays);
                if (!fault.empty())
                    return ("in " + range + ", surfaces[" + to_string(i) + "].").append(fault);
            }
        }
    }
    const std::size_t mask_count = arrays.rectangles.size() + arrays.trapezoids.size() +
                                   arrays.rings.size() + arrays.cylinders.size();
    if (mask_count <= outlines_.size()) return "";
    return complaint("a shared outline is stored more than once",
                     "at most " + to_string(outlines_.size()) + " masks in the four arrays",
                     to_string(mask_count),
                     "Surfaces with the same `edge` can have the same index.");
}
