// The propagation that the chain and the benchmark run: which modules does each track cross?
#pragma once

#include "acts/propagation/propagator.hpp"
#include "acts/propagation/runge_kutta.hpp"
#include "field/field.hpp"

namespace acts {

// Two on each layer, where they overlap. A track that circles may cross more than are listed.
constexpr int module_slots = 2 * layer_count;

struct module_search {
    detector<float> geometry;
    const free_track<float>* tracks;  // starting in the beam's volume
    index_t track_count;
    journey<float>* journeys;
    // By slot and then by track, so that neighbouring threads write neighbouring words. Unused
    // slots hold none.
    index_t* modules;
};

HOST_DEVICE inline void list_modules(const module_search& search, index_t track) {
    const auto store = [&](std::size_t slot, index_t module) {
        if (slot < module_slots) search.modules[slot * search.track_count + track] = module;
    };
    const journey<float> end = propagate(
        search.geometry, search.tracks[track],
        runge_kutta_stepper<float, field::uniform>{{field_tesla}},
        [&](index_t module, const journey<float>& so_far) { store(so_far.modules, module); });
    for (int slot = end.modules; slot < module_slots; ++slot) store(slot, none);
    search.journeys[track] = end;
}

}  // namespace acts
