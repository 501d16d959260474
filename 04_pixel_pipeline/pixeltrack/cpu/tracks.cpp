// From hits to fitted tracks of known quality.

#include <algorithm>
#include <bit>
#include <memory>

#include "pixeltrack/cpu/groups.hpp"
#include "pixeltrack/cpu/reconstruct.hpp"
#include "pixeltrack/data/limits.hpp"
#include "pixeltrack/physics/doublets.hpp"
#include "pixeltrack/physics/ntuplets.hpp"
#include "pixeltrack/physics/quality.hpp"

namespace pixeltrack::cpu {
namespace {

// This is is_doublet() on each key of the window. A processor cannot guess which candidates pass,
// so it tests 64 with no branch, and then visits the few that did.
void add_doublets(const layer_pair pair, const hit_key outer, std::span<const hit_key> keys,
                  const phi_window window, std::vector<doublet>& doublets) {
    for (std::uint32_t first = 0; first < window.size(); first += 64) {
        const std::uint32_t count = std::min(64U, window.size() - first);
        std::uint64_t passed = 0;
        for (std::uint32_t n = 0; n < count; ++n) {
            const hit_key& inner = keys[window[first + n]];
            const std::uint64_t in_range = in_z_range(pair, inner);
            passed |= (in_range & std::uint64_t{positions_agree(pair, inner, outer)}) << n;
        }
        for (; passed != 0; passed &= passed - 1) {
            const hit_key& inner = keys[window[first + std::countr_zero(passed)]];
            if (cluster_sizes_agree(pair, inner, outer))
                doublets.push_back(make_doublet(inner, outer));
        }
    }
}

struct link_list {
    std::vector<link> links;
    std::vector<std::uint32_t> first_link;  // by doublet
    std::vector<bool> linked;               // by doublet: it has a link, inward or outward
};

link_list find_links(std::span<const hit> hits, const doublet_list& pairs) {
    const std::vector<doublet>& doublets = pairs.doublets;
    link_list found{{},
                    std::vector<std::uint32_t>(doublets.size(), end_of_list),
                    std::vector<bool>(doublets.size())};
    for (std::uint32_t outer = 0; outer < doublets.size(); ++outer) {
        const std::uint32_t shared = doublets[outer].inner;
        const hit& middle = hits[shared];
        const hit& last = hits[doublets[outer].outer];
        const rz_alignment alignment(middle, last);
        for (auto inner = pairs.starts[shared]; inner < pairs.starts[shared + 1]; ++inner) {
            if (!alignment.holds_for(doublets[inner].inner_point)) continue;
            if (!on_circle_from_beam(hits[doublets[inner].inner], middle, last)) continue;
            found.links.push_back({inner, found.first_link[outer]});
            found.first_link[outer] = found.links.size() - 1;
            found.linked[inner] = found.linked[outer] = true;
        }
        enforce(limits::links, found.links.size());
    }
    return found;
}

// Returns which doublets are dead. Only those with a link take part.
std::unique_ptr<bool[]> run_fishbone(std::span<const hit> hits, const doublet_list& pairs,
                                     const std::vector<bool>& linked) {
    auto dead = std::make_unique<bool[]>(pairs.doublets.size());
    for (std::uint32_t i = 0; i < pairs.doublets.size(); ++i) {
        if (!linked[i]) continue;
        const std::uint32_t end = pairs.doublets[i].outer;
        for (auto j = pairs.starts[end]; j < pairs.starts[end + 1] && !dead[i]; ++j) {
            dead[i] =
                linked[j] && made_redundant_by(pairs.doublets[i], pairs.doublets[j], hits.data());
        }
    }
    return dead;
}

std::vector<chain> find_chains(const doublet_graph& graph, std::size_t doublet_count) {
    std::vector<bool> continues(doublet_count);
    for (std::uint32_t i = 0; i < doublet_count; ++i) {
        if (graph.dead[i]) continue;
        for (auto l = graph.first_link[i]; l != end_of_list; l = graph.links[l].next) {
            continues[graph.links[l].inner_doublet] = true;
        }
    }

    std::vector<chain> chains;
    for (std::uint32_t last = 0; last < doublet_count; ++last) {
        if (graph.dead[last] || continues[last]) continue;
        for_each_chain(graph, last, [&](const chain& path) {
            chains.push_back(path);
            return chains.size() <= limits::tracks.most;
        });
        enforce(limits::tracks, chains.size());
    }
    return chains;
}

template <class rule>
void remove_duplicates(std::size_t hit_count, std::span<track> tracks) {
    // This list is made first, so a track that loses below still counts as a rival.
    const groups good_tracks_at(hit_count, [&](auto add) {
        for (std::uint32_t i = 0; i < tracks.size(); ++i) {
            if (tracks[i].quality != track_quality::good) continue;
            for (int h = 0; h < tracks[i].hit_count; ++h) add(tracks[i].hits[h], i);
        }
    });
    for (track& candidate : tracks) {
        const auto beats_it = [&](auto rival) { return rule::loses(candidate, tracks[rival]); };
        for (int h = 0; h < candidate.hit_count && candidate.quality == track_quality::good; ++h) {
            const auto rivals = good_tracks_at[candidate.hits[h]];
            if (std::any_of(rivals.begin(), rivals.end(), beats_it)) {
                candidate.quality = track_quality::duplicate;
            }
        }
    }
}

}  // namespace

doublet_list find_doublets(std::span<const hit> hits) {
    const groups bins(bins_per_event, [&](auto add) {
        for (std::uint32_t i = 0; i < hits.size(); ++i) add(bin_of(hits[i]), i);
    });
    std::vector<hit_key> keys(hits.size());
    std::transform(bins.members.begin(), bins.members.end(), keys.begin(),
                   [&](std::uint32_t i) { return key_of(hits[i], i); });

    doublet_list found{{}, {0}};
    for (std::uint32_t outer = 0; outer < hits.size(); ++outer) {
        const hit_key key = key_of(hits[outer], outer);
        for_each_window(layer_of(hits[outer].module), key.phi, bins.starts.data(),
                        [&](const layer_pair& pair, const phi_window& window) {
                            add_doublets(pair, key, keys, window, found.doublets);
                        });
        enforce(limits::doublets, found.doublets.size());
        found.starts.push_back(found.doublets.size());
    }
    return found;
}

std::vector<track> find_ntuplets(std::span<const hit> hits, const doublet_list& pairs) {
    const link_list found = find_links(hits, pairs);
    const auto dead = run_fishbone(hits, pairs, found.linked);
    const doublet_graph graph{hits.data(), pairs.doublets.data(), found.first_link.data(),
                              found.links.data(), dead.get()};
    const std::vector<chain> chains = find_chains(graph, pairs.doublets.size());

    std::vector<std::uint32_t> longest(pairs.doublets.size());
    for (const chain& path : chains) {
        for (int i = 0; i < path.doublet_count; ++i) {
            std::uint32_t& most = longest[path.doublets[i]];
            most = std::max<std::uint32_t>(most, path.doublet_count);
        }
    }
    std::vector<track> tracks(chains.size());
    std::transform(chains.begin(), chains.end(), tracks.begin(),
                   [&](const chain& path) { return make_track(graph, path, longest.data(), 0); });
    return tracks;
}

void fit_tracks(const conditions& setup, std::span<const hit> hits, std::span<track> tracks) {
    for (track& candidate : tracks) {
        if (candidate.quality == track_quality::duplicate) continue;
        candidate.fit = fit_track(candidate, hits.data(), setup.geometry.modules.data());
        candidate.fitted = true;
    }
}

void judge_quality(std::size_t hit_count, std::span<track> tracks) {
    for (track& candidate : tracks) {
        if (candidate.fitted && passes_quality_cuts(candidate)) {
            candidate.quality = track_quality::good;
        }
    }
    remove_duplicates<shared_doublet_rule>(hit_count, tracks);
    remove_duplicates<shared_hit_rule>(hit_count, tracks);
}

}  // namespace pixeltrack::cpu
