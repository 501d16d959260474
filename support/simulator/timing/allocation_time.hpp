// How long allocating and freeing take. The runtime keeps some memory in hand, so that depends on
// what is allocated already.
#pragma once

#include <map>
#include <utility>

#include "simulator/machine/address_space.hpp"
#include "simulator/timing/call_costs.hpp"

namespace sim {

class allocation_time {
public:
    double allocate_ns(const call_costs& costs, const allocation& made);
    double free_ns(const call_costs& costs, const allocation& freed);

    // At a synchronisation, the pool of cudaMallocAsync gives back all above its threshold that is
    // not in use.
    double trim_pool_ns(const call_costs& costs, int device, std::uint64_t threshold_bytes);
    std::uint64_t pool_bytes(int device) {
        return stores_[{allocator::cuda_malloc_async, device}].held_bytes;
    }

private:
    struct store {
        std::uint64_t used_bytes = 0;
        std::uint64_t held_bytes = 0;
    };

    store& store_of(const allocation& memory) { return stores_[{memory.made_by, memory.device}]; }

    std::map<std::pair<allocator, int>, store> stores_;
};

}  // namespace sim
