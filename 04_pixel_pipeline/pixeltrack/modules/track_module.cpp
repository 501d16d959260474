#include "pixeltrack/modules/track_module.hpp"

#include <algorithm>

namespace pixeltrack {

per_event<track> track_module::run(const batch_plan& plan, const per_event<hit>& hits,
                                   const device_conditions& setup) {
    const list_sizes& room = plan.room;
    const std::size_t bin_slots = plan.event_count * bins_per_event + 1;
    const std::size_t hit_slots = room.hits + 1;
    const scan_scratch scan = scan_.for_scans_up_to(std::max(bin_slots, hit_slots));

    const per_event<doublet> doublets{doublets_.for_kernels(room.doublets), room.doublets,
                                      plan.counts.doublet_starts, plan.event_count};
    std::uint32_t* first_doublet = first_doublet_.for_kernels(hit_slots);
    steps::find_doublets({.hits = hits,
                          .doublets = doublets,
                          .first_doublet = first_doublet,
                          .keys = keys_.for_kernels(room.hits),
                          .places_in_bin = places_in_bin_.for_kernels(room.hits),
                          .bin_starts = bin_starts_.for_kernels(bin_slots),
                          .scan = scan},
                         home_.stream);

    const per_event<track> tracks{tracks_.for_kernels(room.tracks), room.tracks,
                                  plan.counts.track_starts, plan.event_count};
    steps::find_ntuplets(
        {.hits = hits,
         .doublets = doublets,
         .first_doublet = first_doublet,
         .tracks = tracks,
         .links = {links_.for_kernels(room.links), room.links, plan.counts.link_count},
         .first_link = first_link_.for_kernels(room.doublets),
         .longest_chain = longest_chain_.for_kernels(room.doublets),
         .linked = linked_.for_kernels(room.doublets),
         .dead = dead_.for_kernels(room.doublets),
         .continues = continues_.for_kernels(room.doublets),
         .tracks_stored = tracks_stored_.for_kernels(plan.event_count),
         .scan = scan},
        home_.stream);

    steps::fit_tracks({hits, setup.geometry().modules, tracks}, home_.stream);

    steps::judge_quality({.hits = hits,
                          .tracks = tracks,
                          .first_use = first_use_.for_kernels(room.hits),
                          .next_use = next_use_.for_kernels(room.tracks * max_hits_per_track),
                          .won_doublets = won_doublets_.for_kernels(room.tracks)},
                         home_.stream);
    return tracks;
}

}  // namespace pixeltrack
