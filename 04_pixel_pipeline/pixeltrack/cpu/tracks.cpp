// From doublets to fitted tracks of known quality.

#include <algorithm>
#include <memory>

#include "pixeltrack/cpu/groups.hpp"
#include "pixeltrack/cpu/reconstruct.hpp"
#include "pixeltrack/cpu/sieve.hpp"
#include "pixeltrack/data/limits.hpp"
#include "pixeltrack/physics/ntuplets.hpp"
#include "pixeltrack/physics/quality.hpp"

namespace pixeltrack::cpu {
namespace {

struct link_list {
    std::vector<link> links;
    std::vector<std::uint32_t> first_link;  // by doublet
    std::vector<std::uint32_t> linked;      // the few doublets that have a link, inward or outward
};

link_list find_links(std::span<const hit> hits, const doublet_list& pairs) {
    const std::vector<doublet>& doublets = pairs.doublets;
    std::vector<float> inner_r(doublets.size() + sieve_width);
    std::vector<float> inner_z(doublets.size() + sieve_width);
    for (std::size_t i = 0; i < doublets.size(); ++i) {
        inner_r[i] = doublets[i].inner_point.r;
        inner_z[i] = doublets[i].inner_point.z;
    }

    link_list found{{}, std::vector<std::uint32_t>(doublets.size(), end_of_list), {}};
    std::vector<std::uint8_t> has_link(doublets.size() + sieve_width);
    for (std::uint32_t outer = 0; outer < doublets.size(); ++outer) {
        const std::uint32_t shared = doublets[outer].inner;
        if (pairs.starts[shared] == pairs.starts[shared + 1]) continue;
        const hit& middle = hits[shared];
        const hit& last = hits[doublets[outer].outer];
        const rz_alignment alignment(middle, last);
        const auto is_aligned = [&](std::size_t inner) {
            return alignment.holds_for({inner_r[inner], inner_z[inner]});
        };
        sieve(pairs.starts[shared], pairs.starts[shared + 1], is_aligned, [&](std::uint32_t inner) {
            if (!on_circle_from_beam(hits[doublets[inner].inner], middle, last)) return;
            found.links.push_back({inner, found.first_link[outer]});
            found.first_link[outer] = found.links.size() - 1;
            has_link[inner] = has_link[outer] = 1;
            enforce(limits::links, found.links.size());
        });
    }
    const auto is_linked = [&](std::size_t i) { return has_link[i]; };
    sieve(0, doublets.size(), is_linked, [&](std::uint32_t i) { found.linked.push_back(i); });
    return found;
}

// Returns which doublets are dead. Only those with a link take part.
std::unique_ptr<bool[]> run_fishbone(std::span<const hit> hits, std::span<const doublet> doublets,
                                     std::span<const std::uint32_t> linked) {
    const groups ending_on(hits.size(), [&](auto add) {
        for (const std::uint32_t i : linked) add(doublets[i].outer, i);
    });
    auto dead = std::make_unique<bool[]>(doublets.size());
    for (const std::uint32_t i : linked) {
        dead[i] = std::ranges::any_of(ending_on[doublets[i].outer], [&](std::uint32_t other) {
            return made_redundant_by(doublets[i], doublets[other], hits.data());
        });
    }
    return dead;
}

std::vector<chain> find_chains(const doublet_graph& graph, const link_list& found) {
    std::vector<bool> continues(found.first_link.size());
    for (const std::uint32_t i : found.linked) {
        if (graph.dead[i]) continue;
        for (auto l = graph.first_link[i]; l != end_of_list; l = graph.links[l].next) {
            continues[graph.links[l].inner_doublet] = true;
        }
    }

    std::vector<chain> chains;
    for (const std::uint32_t last : found.linked) {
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

std::vector<track> find_ntuplets(std::span<const hit> hits, const doublet_list& pairs) {
    const link_list found = find_links(hits, pairs);
    const auto dead = run_fishbone(hits, pairs.doublets, found.linked);
    const doublet_graph graph{hits.data(), pairs.doublets.data(), found.first_link.data(),
                              found.links.data(), dead.get()};
    const std::vector<chain> chains = find_chains(graph, found);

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
