#include "workbook/cuda/hints.hpp"
#include "workbook/cuda/launch.hpp"
#include "workbook/driver/driver.hpp"

void* pool_allocate(std::size_t size_bytes, cudaStream_t stream);
void pool_free(void* memory, cudaStream_t stream);
void pool_clear();

__global__ void write_ramp(float* block, int count, float start) {
    const int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i < count) block[i] = start + i;
}

__global__ void add_ramps(const float* small, const float* large, int count, float* sums) {
    const int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i < count) sums[i] = small[i] + large[3 * i];
}

namespace {

// A block's first and last pages may be shared with a neighbour, whose advice is not the pool's
// fault, so the checks keep this far from its ends.
constexpr int page_floats = 1024;

int advice_at(const float* place, cudaMemRangeAttribute attribute) {
    int answer = 0;
    driver::expect(cudaMemRangeGetAttribute(&answer, sizeof answer, attribute, place,
                                            sizeof(float)) == cudaSuccess,
                   "pool_allocate gave a block that is smaller than was asked for");
    return answer;
}

void expect_no_advice(const float* place, const char* remark = "") {
    const auto expect_unset = [&](const char* name, cudaMemRangeAttribute attribute, int unset) {
        driver::expect(advice_at(place, attribute) == unset,
                       "pool_allocate gave a block that still has its last owner's %s%s", name,
                       remark);
    };
    expect_unset("ReadMostly", cudaMemRangeAttributeReadMostly, 0);
    expect_unset("PreferredLocation", cudaMemRangeAttributePreferredLocation, cudaInvalidDeviceId);
    expect_unset("AccessedBy, for GPU 0", cudaMemRangeAttributeAccessedBy, cudaInvalidDeviceId);
}

// Takes a block, makes sure that it is clean, then advises and fills it.
float* take_block(int count, float start, cudaStream_t stream) {
    const std::size_t size_bytes = count * sizeof(float);
    auto* block = static_cast<float*>(pool_allocate(size_bytes, stream));
    cudaPointerAttributes attributes = {};
    driver::expect(cudaPointerGetAttributes(&attributes, block) == cudaSuccess &&
                       attributes.type == cudaMemoryTypeManaged,
                   "pool_allocate gave a block that is not managed memory");
    expect_no_advice(block + page_floats);
    expect_no_advice(block + count - page_floats - 1);

    write_ramp<<<blocks_for(count), block_size, 0, stream>>>(block, count, start);
    check(cudaGetLastError());
    for (const cudaMemoryAdvise advice :
         {cudaMemAdviseSetReadMostly, cudaMemAdviseSetPreferredLocation,
          cudaMemAdviseSetAccessedBy}) {
        advise(block, size_bytes, advice, 0);
    }
    return block;
}

// A pool may answer a small request with a large block, all of which must then be clean.
void try_large_then_small(int count, cudaStream_t stream) {
    float* large = take_block(3 * count, 1, stream);
    pool_free(large, stream);
    check(cudaStreamSynchronize(stream));

    void* first = pool_allocate(count * sizeof(float), stream);
    void* second = pool_allocate(count * sizeof(float), stream);
    // If both lie in it, the pool has cut it up, and the rest is nobody's yet.
    const auto is_inside = [&](void* block) { return block >= large && block < large + 3 * count; };
    if (is_inside(first) != is_inside(second)) {
        expect_no_advice(
            large + 3 * count - page_floats - 1,
            "\nThe advice is past the size that was asked for. How large is the block?");
    }
    pool_free(first, stream);
    pool_free(second, stream);
    check(cudaDeviceSynchronize());
    pool_clear();
}

void try_one_byte_more(std::size_t size_bytes, cudaStream_t stream) {
    for (const std::size_t asked_bytes : {size_bytes, size_bytes + 1}) {
        void* block = pool_allocate(asked_bytes, stream);
        driver::expect(cudaMemsetAsync(block, 0, asked_bytes, stream) == cudaSuccess,
                       "pool_allocate gave a block that is smaller than was asked for");
        pool_free(block, stream);
    }
    check(cudaDeviceSynchronize());
    pool_clear();
}

}  // namespace

const std::vector<driver::trial> driver::trials = {{4096, 6}, {4096, 12}, {3001, 5}};

void driver::run(trial chosen) {
    skip_without_concurrent_access();
    const int count = chosen.size;
    const std::vector<float> starts = random_floats(chosen.rounds);
    cudaStream_t streams[2];
    for (cudaStream_t& each : streams)
        check(cudaStreamCreateWithFlags(&each, cudaStreamNonBlocking));
    const array<float> sums("sums", on_device, chosen.rounds * count);

    std::vector<float> expected;
    observe([&] {
        for (int round = 0; round < chosen.rounds; ++round) {
            cudaStream_t stream = streams[round % 2];
            // The sizes come in either order, so the first free block is not always large enough.
            float* large = round % 2 == 0 ? nullptr : take_block(3 * count, 1, stream);
            float* small = take_block(count, starts[round], stream);
            if (large == nullptr) large = take_block(3 * count, 1, stream);
            expect(small != large, "pool_allocate gave out a block that is still in use");

            add_ramps<<<blocks_for(count), block_size, 0, stream>>>(small, large, count,
                                                                    sums + round * count);
            check(cudaGetLastError());
            pool_free(small, stream);
            pool_free(large, stream);
            for (int i = 0; i < count; ++i) expected.push_back(starts[round] + 4 * i + 1);
        }
        check(cudaDeviceSynchronize());
        pool_clear();
    });
    expect_equal("sums", sums.download().data(), expected);
    if (chosen.size == trials.back().size) {
        try_large_then_small(count, streams[0]);
        try_one_byte_more(count * sizeof(float), streams[0]);
    }
    for (cudaStream_t each : streams) check(cudaStreamDestroy(each));
}
