#include "pixeltrack/cpu/links.hpp"

#include "pixeltrack/cpu/sieve.hpp"
#include "pixeltrack/cpu/vectorised.hpp"
#include "pixeltrack/data/limits.hpp"
#include "pixeltrack/physics/ntuplets.hpp"

namespace pixeltrack::cpu {
namespace {

// Empties `aligned`, and adds to `links` those of its pairs that pass the second test. That test is
// slow and half of them fail, so it has a loop with no branch, in which the CPU overlaps several.
void test_circles(std::span<const hit> hits, std::span<const doublet> doublets,
                  std::vector<doublet_pair>& aligned, std::vector<doublet_pair>& links) {
    std::size_t kept_count = 0;
    for (const doublet_pair both : aligned) {
        const doublet& inner = doublets[both.inner];
        const doublet& outer = doublets[both.outer];
        aligned[kept_count] = both;
        kept_count += on_circle_from_beam(hits[inner.inner], hits[outer.inner], hits[outer.outer]);
    }
    links.insert(links.end(), aligned.begin(), aligned.begin() + kept_count);
    enforce(limits::links, links.size());
    aligned.clear();
}

}  // namespace

VECTORISED std::vector<doublet_pair> find_links(std::span<const hit> hits,
                                                const doublet_list& pairs) {
    const std::span<const doublet> doublets = pairs.doublets;
    std::vector<float> inner_r(doublets.size() + sieve_width);
    std::vector<float> inner_z(doublets.size() + sieve_width);
    for (std::size_t i = 0; i < doublets.size(); ++i) {
        inner_r[i] = doublets[i].inner_point.r;
        inner_z[i] = doublets[i].inner_point.z;
    }

    std::vector<doublet_pair> links;
    std::vector<doublet_pair> aligned;
    for (std::uint32_t outer = 0; outer < doublets.size(); ++outer) {
        const std::uint32_t shared = doublets[outer].inner;
        if (pairs.starts[shared] == pairs.starts[shared + 1]) continue;
        const rz_alignment alignment(hits[shared], hits[doublets[outer].outer]);
        sieve(
            pairs.starts[shared], pairs.starts[shared + 1],
            [&](std::size_t inner) {
                return alignment.holds_for({inner_r[inner], inner_z[inner]});
            },
            [&](std::uint32_t inner) {
                aligned.push_back({inner, outer});
            });
        if (aligned.size() > 256) test_circles(hits, doublets, aligned, links);
    }
    test_circles(hits, doublets, aligned, links);
    return links;
}

}  // namespace pixeltrack::cpu
