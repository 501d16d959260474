#include "workbook/driver/driver.hpp"

#include <memory_resource>
#include <new>

#include "../placement.hpp"

std::pmr::memory_resource* new_resource(placement where);
std::pmr::vector<float> scaled_copy(const std::pmr::vector<float>& values, float factor);

namespace {

using driver::expect;

// By cudaMemoryType.
const char* const type_names[] = {"ordinary", "pinned", "device", "managed"};

cudaMemoryType type_of(const void* start) {
    cudaPointerAttributes found = {};
    check(cudaPointerGetAttributes(&found, start));
    return found.type;
}

void check_blocks(std::pmr::memory_resource& resource, cudaMemoryType type,
                  std::size_t size_bytes) {
    const std::size_t alignments[] = {1, 1 << 16, 256, 512, 4096, 1 << 16, 1 << 17};
    std::vector<void*> starts;
    for (const std::size_t alignment : alignments) {
        void* start = resource.allocate(size_bytes, alignment);
        const std::string request = std::string("the ") + type_names[type] +
                                    " resource, asked for " + std::to_string(size_bytes) +
                                    " bytes aligned to " + std::to_string(alignment) + ", gave ";
        // Skipping ahead can leave the block altogether, for memory of another type.
        const char* doubt = alignment > 256 ? ".\nDid skipping ahead leave the block?" : "";
        expect(type_of(start) == type,
               (request + type_names[type_of(start)] + " memory" + doubt).c_str());
        // Through volatile, or the compiler takes the alignment on trust.
        const volatile auto address = reinterpret_cast<std::uintptr_t>(start);
        expect(address % alignment == 0,
               (request + "an address that is not.\nCUDA promises only 256.").c_str());
        expect(cudaMemset(start, 0, size_bytes) == cudaSuccess,
               (request + "fewer.\nSkipping ahead uses up some of the block.").c_str());
        starts.push_back(start);
    }
    check(cudaDeviceSynchronize());
    for (std::size_t i = 0; i < starts.size(); ++i) {
        resource.deallocate(starts[i], size_bytes, alignments[i]);
    }
}

void check_shortage(std::pmr::memory_resource& resource) {
    try {
        static_cast<void>(resource.allocate(std::size_t{1} << 50));
        expect(false, "the device resource did not throw std::bad_alloc when asked for 1 PiB");
    } catch (const std::bad_alloc&) {
        expect(cudaGetLastError() == cudaSuccess,
               "the device resource threw std::bad_alloc, but left CUDA's error behind\nThe check "
               "after the next launch would find it. cudaGetLastError() clears it.");
    }
}

void check_copy(std::pmr::memory_resource& resource, int count) {
    const std::vector<float> original = driver::random_floats(count);
    const float factor = driver::random_factor();
    const std::pmr::vector<float> values(original.begin(), original.end(), &resource);
    const std::pmr::vector<float> result = scaled_copy(values, factor);
    expect(result.get_allocator().resource() == &resource,
           "scaled_copy's result is not in the resource of `values`.\nWhere does a copy of a "
           "std::pmr::vector go, unless it is told?");
    expect(result.size() == values.size(), "scaled_copy's result has the wrong size");
    if (count == 0) return;
    driver::expect_equal("result", result.data(), driver::scaled(original, factor));
    driver::expect_equal("values", values.data(), original);
}

void check_resource(placement where, cudaMemoryType type, int count) {
    std::pmr::memory_resource* resource = new_resource(where);
    check_blocks(*resource, type, 3 * count + 1);
    if (where == placement::device) {
        check_shortage(*resource);
    } else {
        check_copy(*resource, count);
    }
    delete resource;
}

}  // namespace

const std::vector<driver::trial> driver::trials = {{10'007}, {1}, {0}};

void driver::run(trial chosen) {
    observe([&] {
        check_resource(placement::pinned, cudaMemoryTypeHost, chosen.size);
        check_resource(placement::device, cudaMemoryTypeDevice, chosen.size);
        check_resource(placement::managed, cudaMemoryTypeManaged, chosen.size);
    });
}
