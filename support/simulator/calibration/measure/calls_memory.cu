// Measures copies, allocations and host code, for cards/calls.txt.

#include <cstring>

#include "calls.cuh"

constexpr std::size_t large_bytes = 32 * mib;

// Keeps the compiler from dropping work whose result nothing reads.
void keep(const void* result) {
    asm volatile("" : : "r"(result) : "memory");
}

void measure_copies(char* pageable) {
    const cudaStream_t stream = new_stream();
    char* pinned = nullptr;
    char* on_device = nullptr;
    check(cudaMallocHost(&pinned, large_bytes));
    check(cudaMalloc(&on_device, large_bytes));

    const auto queued_copy_us = [&](void* to, const void* from, std::size_t size_bytes) {
        return queued_us(stream, [&] {
            check(cudaMemcpyAsync(to, from, size_bytes, cudaMemcpyDefault, stream));
        });
    };
    const auto rate = [&](void* to, const void* from, std::size_t size_bytes = large_bytes) {
        const auto copy = [&] {
            check(cudaMemcpyAsync(to, from, size_bytes, cudaMemcpyDefault, stream));
            check(cudaStreamSynchronize(stream));
        };
        return gb_per_s(size_bytes, median([&] { return host_us(copy); }));
    };
    report("least_upload_ns", 1e3 * queued_copy_us(on_device, pinned, 4));
    report("least_download_ns", 1e3 * queued_copy_us(pinned, on_device, 4));
    report("upload_gb_per_s", rate(on_device, pinned));
    report("download_gb_per_s", rate(pinned, on_device));
    report("pageable_upload_gb_per_s", rate(on_device, pageable));
    report("cached_upload_gb_per_s", rate(on_device, pageable, 4 * mib));
    report("pageable_download_gb_per_s", rate(pageable, on_device));

    constexpr std::size_t pitch_bytes = 1024;
    constexpr std::size_t row_count = large_bytes / pitch_bytes;
    const auto copy_column = [&] {
        check(cudaMemcpy2DAsync(on_device, pitch_bytes, pinned, pitch_bytes, 4, row_count,
                                cudaMemcpyDefault, stream));
    };
    report("copied_row_ns", 1e3 * queued_us(stream, copy_column, 2) / row_count);

    // Source and destination together fill half of the cache.
    int l2_bytes = 0;
    check(cudaDeviceGetAttribute(&l2_bytes, cudaDevAttrL2CacheSize, 0));
    const std::size_t size_bytes = std::min<std::size_t>(l2_bytes / 4, large_bytes / 2);
    char* const other = on_device + large_bytes / 2;
    report("cached_copy_gb_per_s",
           gb_per_s(2 * size_bytes, queued_copy_us(on_device, other, size_bytes) -
                                        queued_copy_us(on_device, other, 4)));
    check(cudaFree(on_device));
    check(cudaFreeHost(pinned));
}

// The time of `timed`, which runs between the other two.
template <typename Before, typename Timed, typename After>
double between_us(Before before, Timed timed, After after) {
    return median([&] {
        before();
        const double duration_us = host_us(timed);
        after();
        return duration_us;
    });
}

void measure_allocations(char* pageable) {
    void* memory = nullptr;
    const auto nothing = [] {};
    const auto malloc_us = [&](std::size_t size_bytes) {
        return between_us(
            nothing, [&] { check(cudaMalloc(&memory, size_bytes)); },
            [&] { check(cudaFree(memory)); });
    };
    report("mapping_ns", 1e3 * malloc_us(8 * mib));

    void* keeps_block = nullptr;
    check(cudaMalloc(&keeps_block, 4));
    report("small_allocation_ns", 1e3 * malloc_us(4096));

    const auto pin = [&] { check(cudaMallocHost(&memory, large_bytes)); };
    const auto unpin = [&] { check(cudaFreeHost(memory)); };
    report("pin_gb_per_s", gb_per_s(large_bytes, between_us(nothing, pin, unpin)));
    report("unpin_gb_per_s", gb_per_s(large_bytes, between_us(pin, unpin, nothing)));

    // The same copy into pinned memory that is new, and that the host has written before.
    constexpr std::size_t size_bytes = large_bytes / 2;
    const auto fill = [&] {
        std::memcpy(memory, pageable, size_bytes);
        keep(memory);
    };
    const double extra_us =
        between_us(pin, fill, unpin) - between_us([&] { pin(), fill(), fill(); }, fill, unpin);
    report("new_pinned_page_ns", 1e3 * extra_us * 4096 / size_bytes);

    const double register_us = between_us(
        nothing, [&] { check(cudaHostRegister(pageable, large_bytes, cudaHostRegisterDefault)); },
        [&] { check(cudaHostUnregister(pageable)); });
    report("register_gb_per_s", gb_per_s(large_bytes, register_us));
}

void measure_host(char* pageable) {
    const auto rate = [&](std::size_t traffic_bytes) {
        const auto copy = [&] {
            std::memcpy(pageable, pageable + traffic_bytes / 2, traffic_bytes / 2);
            keep(pageable);
        };
        return gb_per_s(traffic_bytes, median([&] { return host_us(copy); }));
    };
    report("host_cached_gb_per_s", rate(mib / 2));
    report("host_memory_gb_per_s", rate(large_bytes));

    // As simcc counts them: two loads, a multiply-add, and the addresses and tests of the loop.
    constexpr double instructions_per_element = 4.25;
    const std::vector<float> a(1 << 20, 1.5F);
    const std::vector<float> b(a.size(), 0.5F);
    const auto dot_product = [&] {
        float sum = 0;
        for (std::size_t i = 0; i < a.size(); ++i) sum += a[i] * b[i];
        const volatile float result = sum;
        static_cast<void>(result);
    };
    report("host_instructions_per_ns", instructions_per_element * a.size() / 1e3 /
                                           median([&] { return host_us(dot_product); }));
}

int main() {
    std::vector<char> pageable(large_bytes, 1);
    measure_copies(pageable.data());
    measure_allocations(pageable.data());
    measure_host(pageable.data());
}
