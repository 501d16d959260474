#include <algorithm>
#include <cmath>
#include <cub/device/device_scan.cuh>

#include "../prefix_sum.hpp"
#include "workbook/driver/driver.hpp"

void keep_above(const float* charges, int count, float threshold, int* scratch, int* kept,
                int capacity, int* kept_count);

namespace {

// The trials are told apart by their sizes.
constexpr int all_kept = 513;
constexpr int none_kept = 256;
constexpr int short_list = 1000;

// CUB's own scratch memory. It is allocated before the student's code runs.
void* scan_room = nullptr;
std::size_t scan_room_bytes = 0;
int longest_scan = 0;

void expect_count(int found, int expected, int capacity) {
    driver::expect(found != capacity || expected <= capacity,
                   "*kept_count is wrong: it stops at `capacity`\nCount the hits that did not fit "
                   "too, so that the caller knows how much room to make.");
    driver::expect(found != expected - 1 || expected == 0,
                   "*kept_count is wrong: it is 1 too low\nThe last hit is above the threshold "
                   "here. Does an exclusive scan's last value include it?");
    driver::expect_equal("*kept_count", found, expected);
}

void expect_list(std::vector<int> found, const std::vector<int>& expected) {
    found.resize(expected.size());
    driver::expect(
        found == expected || !std::is_permutation(found.begin(), found.end(), expected.begin()),
        "`kept` has the right hits, in the wrong order\nAtomics give out places in the "
        "order in which threads happen to arrive.\nA hit's place should be the number "
        "of kept hits before it.");
    driver::expect_equal("kept", found.data(), expected);
}

}  // namespace

void exclusive_scan(int* values, int count) {
    driver::expect(count >= 0 && count <= longest_scan,
                   "exclusive_scan was given more values than `scratch` holds\nIts count is in "
                   "elements, not in bytes.");
    check(cub::DeviceScan::ExclusiveSum(scan_room, scan_room_bytes, values, values, count));
}

const std::vector<driver::trial> driver::trials = {{20'011},
                                                   {short_list, 1, "room for only 100 hits"},
                                                   {all_kept, 1, "513 hits, all of them kept"},
                                                   {none_kept, 1, "256 hits, none of them kept"},
                                                   {1}};

void driver::run(trial chosen) {
    const int count = chosen.size;
    std::vector<float> hits = random_floats(count);
    for (float& each : hits) each = std::abs(each);
    hits.back() = 63;
    // Some hits have exactly this charge, and are not above it.
    const float usual_threshold = 48.125F;
    const float threshold = count == all_kept ? 0 : count == none_kept ? 64 : usual_threshold;
    std::vector<int> expected;
    for (int i = 0; i < count; ++i) {
        if (hits[i] > threshold) expected.push_back(i);
    }
    const int expected_count = static_cast<int>(expected.size());
    const int capacity = count == short_list ? 100 : count;
    expected.resize(std::min(expected_count, capacity));

    const array charges("charges", on_device, hits);
    const array<int> scratch("scratch", on_device, count + 1);
    const array kept("kept", on_device, std::vector<int>(capacity, -1));
    const array<int> kept_count("kept_count", on_device, 1);
    longest_scan = count + 1;
    check(cub::DeviceScan::ExclusiveSum(nullptr, scan_room_bytes, scratch.get(), scratch.get(),
                                        longest_scan));
    check(cudaMalloc(&scan_room, scan_room_bytes));

    observe([&] {
        keep_above(charges, count, threshold, scratch, kept, capacity, kept_count);
        check(cudaDeviceSynchronize());
    });
    expect_count(kept_count.download()[0], expected_count, capacity);
    if (!expected.empty()) expect_list(kept.download(), expected);
    check(cudaFree(scan_room));
}
