// What a sampled warp's requests cost: bank conflicts, sectors, colliding atomics, and waits.
#pragma once

#include <cstdint>
#include <span>
#include <unordered_map>
#include <vector>

#include "simulator/executor/requests.hpp"
#include "simulator/timing/kernel_work.hpp"

namespace sim {

class request_costs {
public:
    // Of all blocks, `first_share` are the first on their multiprocessor, and find its cache empty.
    explicit request_costs(double first_share) : first_share_(first_share) {}

    void forget_cache() { cached_ = {}; }
    void pass_barrier() { ++stretch_; }
    void add_warp(unsigned warp, std::span<request> requests, unsigned step_count);

    const request_sample& sample() const { return sample_; }

    // Of the sample's plain loads from global memory.
    std::uint64_t loaded_bytes() const { return loaded_bytes_; }
    std::uint64_t loaded_sectors() const { return loaded_sectors_; }

    // Whether a request crossed the bus is known only once the launch's faults have been served.
    struct far_request {
        const allocation* memory;
        std::uintptr_t address;
        bool is_write;
        sector_traffic moved;
    };
    const std::vector<far_request>& far_requests() const { return far_requests_; }

private:
    enum class distance { none, near, far };

    void add_shared(request& made);
    distance add_global(unsigned warp, request& made, const allocation& memory);
    void add_global_atomic(request& made, bool has_loaded_index);

    struct cached_sector {
        unsigned warp;  // the last to use it
        unsigned stretch;
    };

    double first_share_;
    request_sample sample_;
    std::uint64_t loaded_bytes_ = 0;
    std::uint64_t loaded_sectors_ = 0;
    std::unordered_map<std::uintptr_t, cached_sector> cached_;  // all that the block has used
    std::vector<far_request> far_requests_;
    unsigned stretch_ = 0;
};

}  // namespace sim
