// The linked detector of a trial, and what is true of it.
#pragma once

#include <memory>
#include <string>

#include "../linked_geometry.hpp"
#include "acts/geometry/builder.hpp"
#include "acts/propagation/track.hpp"

class original {
public:
    // Three layers, each with this many modules.
    explicit original(int module_count);

    // The beam's volume is first, and the others are in no useful order.
    const std::vector<const linked_volume*>& volumes() const { return listed_; }

    // By a virtual call on every module, with no navigator.
    int modules_crossed(const acts::free_track<double>& track) const;

    // Empty if `arrays` say the same. Only then is it safe to follow their indices.
    std::string difference_from(const acts::detector_arrays<double>& arrays) const;

private:
    template <class kind>
    const outline* keep(decltype(kind::mask) mask) {
        return outlines_.emplace_back(std::make_unique<kind>(mask)).get();
    }
    std::string difference(const linked_surface& linked, const acts::surface& indexed,
                           const acts::detector_arrays<double>& arrays) const;

    std::vector<std::unique_ptr<outline>> outlines_;
    std::vector<linked_volume> tubes_;  // from the beam outwards
    std::vector<const linked_volume*> listed_;
};
