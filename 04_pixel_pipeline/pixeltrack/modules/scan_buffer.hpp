#pragma once

#include "pixeltrack/kernels/scan.hpp"
#include "pixeltrack/modules/lane_buffer.hpp"

namespace pixeltrack {

// The scratch for one module's scans.
class scan_buffer {
public:
    explicit scan_buffer(buffer_home home) : bytes_(home, "scan scratch") {}

    scan_scratch for_scans_up_to(std::size_t count) {
        const std::size_t size_bytes = scan_scratch_bytes(count);
        return {bytes_.for_kernels(size_bytes), size_bytes};
    }

private:
    lane_buffer<std::byte> bytes_;
};

}  // namespace pixeltrack
