// Prints how fast the GPU copies within its own memory, in GB/s read plus written. No kernel that
// streams through memory can do much better.

#include <fmt/format.h>

#include <algorithm>
#include <array>

#include "memory/buffer.hpp"
#include "memory/check.hpp"
#include "memory/stream.hpp"

int main() try {
    constexpr std::size_t size_bytes = std::size_t{1} << 29;  // far more than any cache
    const memory::stream stream;
    memory::buffer<std::byte> halves(memory::variant::explicit_copies, memory::usage::device_only,
                                     2 * size_bytes, "source and copy");
    std::byte* source = halves.device();
    memory::check(cudaMemsetAsync(source, 0x5A, size_bytes, stream.get()), "filling the source");

    memory::event start;
    memory::event stop;
    std::array<double, 11> seconds{};
    for (double& each : seconds) {
        start.record(stream.get());
        memory::check(cudaMemcpyAsync(source + size_bytes, source, size_bytes,
                                      cudaMemcpyDeviceToDevice, stream.get()),
                      "copying");
        stop.record(stream.get());
        stop.wait();
        each = stop.seconds_since(start);
    }
    std::sort(seconds.begin(), seconds.end());
    fmt::print("{:.0f}\n", 2 * size_bytes / seconds[seconds.size() / 2] / 1e9);
} catch (const std::exception& error) {
    fmt::print(stderr, "{}\n", error.what());
    return 1;
}
