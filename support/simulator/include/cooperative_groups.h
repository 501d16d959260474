// Cooperative groups up to a block: blocks, tiles of a warp, and the lanes that happen to be
// together. A grid can give ranks but cannot be synchronised.
#pragma once

#include "cuda_runtime.h"

namespace cooperative_groups {

namespace detail {

CUDASIM_INLINE unsigned rank_in_block() {
    return (threadIdx.z * blockDim.y + threadIdx.y) * blockDim.x + threadIdx.x;
}

CUDASIM_INLINE unsigned block_size() {
    return blockDim.x * blockDim.y * blockDim.z;
}

CUDASIM_INLINE unsigned lane() {
    return rank_in_block() % warpSize;
}

}  // namespace detail

// Any group within a block.
class thread_group {
public:
    unsigned num_threads() const { return is_block() ? detail::block_size() : __popc(lanes_); }
    unsigned size() const { return num_threads(); }
    unsigned thread_rank() const {
        return is_block() ? detail::rank_in_block() : __popc(lanes_ & ((1U << detail::lane()) - 1));
    }

    CUDASIM_INLINE void sync(int line = __builtin_LINE()) const {
        is_block() ? __syncthreads(line) : __syncwarp(lanes_);
    }

protected:
    explicit thread_group(unsigned lanes) : lanes_(lanes) {}
    bool is_block() const { return lanes_ == 0; }

    unsigned lanes_;

    friend class coalesced_group;
};

class thread_block : public thread_group {
public:
    thread_block() : thread_group(0) {}

    static dim3 group_index() { return blockIdx; }
    static dim3 thread_index() { return threadIdx; }
    static dim3 group_dim() { return blockDim; }
    static dim3 dim_threads() { return blockDim; }
};

// Any set of the lanes of one warp. Ranks count only its members.
class coalesced_group : public thread_group {
public:
    explicit coalesced_group(unsigned lanes) : thread_group(lanes) {}

    // The caller's share of `parent`, cut into runs of `size` ranks.
    coalesced_group(const thread_group& parent, unsigned size) : thread_group(0) {
        const unsigned first_rank = parent.thread_rank() / size * size;
        tile_rank_ = parent.thread_rank() / size;
        tile_count_ = (parent.size() + size - 1) / size;
        for (unsigned rank = first_rank; rank < min(first_rank + size, parent.size()); ++rank) {
            lanes_ |= 1U << (parent.is_block() ? rank % warpSize : lane_of(parent.lanes_, rank));
        }
    }

    unsigned meta_group_rank() const { return tile_rank_; }
    unsigned meta_group_size() const { return tile_count_; }

    template <typename T>
    CUDASIM_INLINE T shfl(T value, unsigned rank) const {
        return from_lane(value, lane_of(lanes_, rank % size()));
    }

    template <typename T>
    CUDASIM_INLINE T shfl_up(T value, unsigned distance) const {
        return shfl(value, thread_rank() - (thread_rank() >= distance ? distance : 0));
    }

    template <typename T>
    CUDASIM_INLINE T shfl_down(T value, unsigned distance) const {
        return shfl(value, thread_rank() + (thread_rank() + distance < size() ? distance : 0));
    }

    CUDASIM_INLINE int any(int predicate) const { return __any_sync(lanes_, predicate); }
    CUDASIM_INLINE int all(int predicate) const { return __all_sync(lanes_, predicate); }
    CUDASIM_INLINE unsigned ballot(int predicate) const {
        return by_rank(__ballot_sync(lanes_, predicate));
    }

    template <typename T>
    CUDASIM_INLINE unsigned match_any(T value) const {
        return by_rank(__match_any_sync(lanes_, value));
    }

protected:
    template <typename T>
    CUDASIM_INLINE T from_lane(T value, unsigned source) const {
        unsigned words[(sizeof(T) + 3) / 4] = {};
        __builtin_memcpy(words, &value, sizeof value);
        for (unsigned& word : words) word = __shfl_sync(lanes_, word, source);
        __builtin_memcpy(&value, words, sizeof value);
        return value;
    }

private:
    static unsigned lane_of(unsigned lanes, unsigned rank) {
        for (; rank > 0; --rank) lanes &= lanes - 1;
        return __ffs(lanes) - 1;
    }

    unsigned by_rank(unsigned lanes) const {
        unsigned ranks = 0;
        for (unsigned rank = 0; rank < size(); ++rank) {
            ranks |= (lanes >> lane_of(lanes_, rank) & 1) << rank;
        }
        return ranks;
    }

    unsigned tile_rank_ = 0;
    unsigned tile_count_ = 1;
};

template <unsigned Size, typename Parent = void>
class thread_block_tile : public coalesced_group {
    static_assert(Size <= warpSize && Size > 0 && (Size & (Size - 1)) == 0,
                  "the simulator supports thread_block_tile for 1, 2, 4, 8, 16 or 32 threads");

public:
    explicit thread_block_tile(const thread_group& parent) : coalesced_group(parent, Size) {}

    template <typename Other>
    thread_block_tile(const thread_block_tile<Size, Other>& tile) : coalesced_group(tile) {}

    static constexpr unsigned num_threads() { return Size; }
    static constexpr unsigned size() { return Size; }

    // A tile has its full size even where the block ends short of it.
    template <typename T>
    CUDASIM_INLINE T shfl(T value, unsigned rank) const {
        return from_lane(value, detail::lane() / Size * Size + rank % Size);
    }

    template <typename T>
    CUDASIM_INLINE T shfl_down(T value, unsigned distance) const {
        return shfl(value, thread_rank() + (thread_rank() + distance < Size ? distance : 0));
    }

    template <typename T>
    CUDASIM_INLINE T shfl_xor(T value, unsigned bits) const {
        return shfl(value, thread_rank() ^ bits);
    }
};

class grid_group {
public:
    using count = unsigned long long;

    static bool is_valid() { return false; }  // no launch is cooperative
    static dim3 block_index() { return blockIdx; }
    static dim3 dim_blocks() { return gridDim; }
    static count num_blocks() { return count{gridDim.x} * gridDim.y * gridDim.z; }
    static count block_rank() {
        return (count{blockIdx.z} * gridDim.y + blockIdx.y) * gridDim.x + blockIdx.x;
    }
    static count num_threads() { return num_blocks() * detail::block_size(); }
    static count size() { return num_threads(); }
    static count thread_rank() {
        return block_rank() * detail::block_size() + detail::rank_in_block();
    }

    template <bool is_supported = false>
    void sync(int = 0) const {
        static_assert(is_supported, "the simulator does not support grid_group::sync");
    }
};

inline thread_block this_thread_block() {
    return {};
}

inline grid_group this_grid() {
    return {};
}

CUDASIM_INLINE coalesced_group coalesced_threads(int line = __builtin_LINE()) {
    return coalesced_group(__activemask(line));
}

template <unsigned Size>
thread_block_tile<Size> tiled_partition(const thread_group& parent) {
    return thread_block_tile<Size>(parent);
}

// As in CUDA, `size` must be a power of two, and at most 32.
inline coalesced_group tiled_partition(const thread_group& parent, unsigned size) {
    assert(size <= warpSize && __popc(size) == 1);
    return {parent, size};
}

template <typename Group>
CUDASIM_INLINE void sync(const Group& group, int line = __builtin_LINE()) {
    group.sync(line);
}

}  // namespace cooperative_groups
