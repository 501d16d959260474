// Finds which pixels touch, by drawing them one by one on a picture of their module. Each takes the
// label of a neighbour, or a new label if it has none yet. A pixel that meets two labels joins them
// into one set, and in the end each set is a cluster.
#pragma once

#include <algorithm>
#include <array>
#include <numeric>
#include <vector>

#include "pixeltrack/data/products.hpp"

namespace pixeltrack::cpu {

class labelling {
public:
    explicit labelling(std::size_t pixel_count) : parents_(pixel_count) {
        std::iota(parents_.begin(), parents_.end(), 0);
    }

    // Returns the pixel's label. Only a join takes a branch, and joins are rare.
    int draw(digi pixel) {
        constexpr int h = height;
        constexpr std::array around = {-h - 1, -h, -h + 1, -1, 0, 1, h - 1, h, h + 1};
        std::uint32_t* here = &picture_[place_of(pixel)];
        std::uint32_t seen = blank;
        for (const int step : around) seen |= here[step];

        const bool is_alone = seen == blank;
        seen |= is_alone * cell_for(label_count_);
        label_count_ += is_alone;
        if (is_mixture(seen)) {
            for (const int step : around) {
                if (here[step] == blank) continue;
                if (is_mixture(seen)) seen = here[step];  // the first label stands for all
                join(label_in(seen), label_in(here[step]));
            }
        }
        *here = seen;
        return label_in(seen);
    }

    // Erase all of a module's pixels before drawing the next module's.
    void erase(digi pixel) { picture_[place_of(pixel)] = blank; }

    struct numbering {
        std::vector<int> cluster_of;  // by label
        int cluster_count = 0;
    };

    // Clusters are numbered in the order in which their first pixels were drawn.
    numbering number_clusters() const {
        numbering made{std::vector<int>(label_count_)};
        for (int label = 0; label < label_count_; ++label) {
            const int parent = parents_[label];
            made.cluster_of[label] =
                parent == label ? made.cluster_count++ : made.cluster_of[parent];
        }
        return made;
    }

private:
    // The picture has a blank border, so that every pixel has eight neighbours.
    static constexpr int height = rows_per_module + 2;
    static constexpr int width = columns_per_module + 2;
    static int place_of(digi pixel) { return (pixel.column + 1) * height + pixel.row + 1; }

    // A cell of the picture holds a label's low 16 bits, and their complement. The bitwise or of
    // different cells then has some bit set in both halves, so one test covers all the neighbours.
    static constexpr std::uint32_t blank = 0;
    static std::uint32_t cell_for(std::uint32_t label) { return ~label << 16 | (label & 0xFFFF); }
    static bool is_mixture(std::uint32_t cells) { return (cells & cells >> 16) != 0; }

    // A module has no room for 2^16 labels, so a cell means the latest label with those low bits.
    int label_in(std::uint32_t cell) const {
        return label_count_ - static_cast<std::uint16_t>(label_count_ - cell);
    }

    // Each set is a tree, whose root is its lowest label. A search shortens the path as it goes.
    int root_of(int label) {
        while (parents_[label] != label) {
            parents_[label] = parents_[parents_[label]];
            label = parents_[label];
        }
        return label;
    }

    void join(int a, int b) {
        const auto [lower, higher] = std::minmax({root_of(a), root_of(b)});
        parents_[higher] = lower;
    }

    std::vector<std::uint32_t> picture_ = std::vector(std::size_t{height} * width, blank);
    std::vector<int> parents_;  // by label
    int label_count_ = 0;
};

}  // namespace pixeltrack::cpu
