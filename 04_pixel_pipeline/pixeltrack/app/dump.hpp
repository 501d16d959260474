// Writes what was found as the CSV tables of docs/pixel-data.md.
#pragma once

#include <map>
#include <memory>
#include <mutex>
#include <optional>
#include <vector>

#include "pixeltrack/data/products.hpp"
#include "system/files.hpp"

namespace pixeltrack {

// The same results give the same bytes, in whatever order events and tracks arrive. No table
// appears under its name before commit().
class dump_writer {
public:
    // With `several_events`, every table starts with an event column.
    dump_writer(const std::filesystem::path& folder, bool several_events);

    // Call once for each event from 0 on, in any order and from any thread. An event that could
    // not be processed has no products, and gets no rows.
    void add(std::uint64_t event, std::optional<event_products> products);

    void commit();

private:
    std::filesystem::path folder_;
    bool several_events_;
    std::vector<std::unique_ptr<os::output_file>> files_;

    std::mutex mutex_;
    std::map<std::uint64_t, std::vector<std::string>> early_;  // rows that await an earlier event's
    std::uint64_t next_event_ = 0;
    bool has_errors_ = false;
};

}  // namespace pixeltrack
