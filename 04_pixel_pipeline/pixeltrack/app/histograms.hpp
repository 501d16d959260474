// The distributions of what was found, summed over a job.
#pragma once

#include <filesystem>
#include <map>
#include <mutex>
#include <string_view>
#include <vector>

#include "pixeltrack/data/products.hpp"

namespace pixeltrack {

class histogram_set {
public:
    // From any thread.
    void add(const event_products& made);

    // A row for each bin: histogram, low, high, entries, format_version. The first and last bin of
    // a histogram reach to infinity, and NaN counts in the last.
    void write(const std::filesystem::path& path) const;

private:
    struct histogram {
        double low;
        double high;
        std::vector<std::uint64_t> entries;

        void fill(double value);
    };

    histogram& named(std::string_view name, int bin_count, double low, double high);

    std::mutex mutex_;
    std::map<std::string_view, histogram> histograms_;
};

}  // namespace pixeltrack
