// From doublets to track candidates, and from fitted ones to tracks of known quality.

#include <algorithm>
#include <memory>

#include "pixeltrack/cpu/groups.hpp"
#include "pixeltrack/cpu/links.hpp"
#include "pixeltrack/cpu/reconstruct.hpp"
#include "pixeltrack/cpu/sieve.hpp"
#include "pixeltrack/data/limits.hpp"
#include "pixeltrack/physics/ntuplets.hpp"
#include "pixeltrack/physics/quality.hpp"

namespace pixeltrack::cpu {
namespace {

// The few doublets that have a link, inward or outward. They keep their order but are numbered
// anew, so that all that follows fits in the cache.
struct linked_doublets {
    std::vector<doublet> doublets;
    std::vector<std::uint32_t> first_link;  // by doublet
    std::vector<link> links;
};

linked_doublets keep_linked(std::span<const doublet> all, std::span<const doublet_pair> links) {
    std::vector<std::uint8_t> has_link(all.size() + sieve_width);
    for (const auto [inner, outer] : links) has_link[inner] = has_link[outer] = 1;
    std::vector<std::uint32_t> old_numbers;
    const auto is_linked = [&](std::size_t i) { return has_link[i]; };
    sieve(0, all.size(), is_linked, [&](std::uint32_t i) { old_numbers.push_back(i); });

    const std::size_t count = old_numbers.size();
    linked_doublets kept{std::vector<doublet>(count), std::vector(count, end_of_list), {}};
    const auto new_numbers = std::make_unique_for_overwrite<std::uint32_t[]>(all.size());
    for (std::size_t n = 0; n < count; ++n) {
        kept.doublets[n] = all[old_numbers[n]];
        new_numbers[old_numbers[n]] = n;
    }
    for (const auto [inner, outer] : links) {
        std::uint32_t& first = kept.first_link[new_numbers[outer]];
        kept.links.push_back({new_numbers[inner], first});
        first = kept.links.size() - 1;
    }
    return kept;
}

// Returns which doublets are dead. Those that end on the same hit are next to each other.
std::unique_ptr<bool[]> run_fishbone(std::span<const hit> hits, std::span<const doublet> doublets) {
    auto dead = std::make_unique<bool[]>(doublets.size());
    std::size_t first = 0;
    std::size_t end = 0;
    for (std::size_t i = 0; i < doublets.size(); ++i) {
        if (i == end) first = i;
        while (end < doublets.size() && doublets[end].outer == doublets[i].outer) ++end;
        dead[i] = std::ranges::any_of(doublets.subspan(first, end - first), [&](doublet other) {
            return made_redundant_by(doublets[i], other, hits.data());
        });
    }
    return dead;
}

std::vector<chain> find_chains(const doublet_graph& graph, std::uint32_t doublet_count) {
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

// Marks the duplicates among the good tracks, and takes them off that list. Rivals are sought at
// each track's hits from `first_hit` onwards.
template <class rule>
void remove_duplicates(std::size_t hit_count, int first_hit, std::vector<track*>& good) {
    // This list is made first, so a track that loses below still counts as a rival.
    const groups good_tracks_at(hit_count, [&](auto add) {
        for (std::uint32_t i = 0; i < good.size(); ++i) {
            for (int h = first_hit; h < good[i]->hit_count; ++h) add(good[i]->hits[h], i);
        }
    });
    for (track* candidate : good) {
        const auto beats_it = [&](auto rival) { return rule::loses(*candidate, *good[rival]); };
        const auto loses_at = [&](std::uint32_t shared) {
            const auto rivals = good_tracks_at[shared];
            return rivals.size() > 1 && std::ranges::any_of(rivals, beats_it);
        };
        const auto hits = candidate->hits.begin();
        if (std::any_of(hits + first_hit, hits + candidate->hit_count, loses_at)) {
            candidate->quality = track_quality::duplicate;
        }
    }
    std::erase_if(good, [](track* each) { return each->quality != track_quality::good; });
}

}  // namespace

std::vector<track> find_ntuplets(std::span<const hit> hits, const doublet_list& pairs) {
    const linked_doublets found = keep_linked(pairs.doublets, find_links(hits, pairs));
    const auto dead = run_fishbone(hits, found.doublets);
    const doublet_graph graph{hits.data(), found.doublets.data(), found.first_link.data(),
                              found.links.data(), dead.get()};
    const std::vector<chain> chains = find_chains(graph, found.doublets.size());

    std::vector<std::uint32_t> longest(found.doublets.size());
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

void judge_quality(std::size_t hit_count, std::span<track> tracks) {
    std::vector<track*> good;
    for (track& candidate : tracks) {
        if (candidate.fitted && passes_quality_cuts(candidate)) {
            candidate.quality = track_quality::good;
            good.push_back(&candidate);
        }
    }
    remove_duplicates<shared_doublet_rule>(hit_count, 1, good);  // no doublet ends on hit 0
    remove_duplicates<shared_hit_rule>(hit_count, 0, good);
}

}  // namespace pixeltrack::cpu
