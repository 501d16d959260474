// The gpu and sim back ends, which are the same code. Lanes take the visible GPUs in turn.

#include "memory/check.hpp"
#include "pixeltrack/modules/device_lane.hpp"

namespace pixeltrack {
namespace {

int device_count() {
    int count = 0;
    memory::check(cudaGetDeviceCount(&count), "looking for a GPU");
    return count;
}

}  // namespace

std::string backend::description(const lane_settings& settings) {
    const int count = device_count();
    cudaDeviceProp properties{};
    memory::check(cudaGetDeviceProperties(&properties, 0), "asking for the GPU's name");
    return (count > 1 ? std::to_string(count) + " x " : "") + properties.name + " with " +
           std::string(memory::name(settings.variant)) + " memory";
}

std::size_t backend::default_batch_size() {
#ifdef __NVCC__
    return 32;
#else
    return 1;  // the simulator gains nothing from a batch, and would need the memory for it
#endif
}

std::vector<std::unique_ptr<lane>> backend::make_lanes(const conditions& setup,
                                                       const lane_settings& settings,
                                                       std::size_t count) {
    std::vector<std::shared_ptr<const device_conditions>> on_device(device_count());
    std::vector<std::unique_ptr<lane>> lanes;
    for (std::size_t i = 0; i < count; ++i) {
        const int device = static_cast<int>(i % on_device.size());
        memory::check(cudaSetDevice(device), "choosing a GPU");
        if (!on_device[device]) {
            on_device[device] = std::make_shared<device_conditions>(setup, settings.variant);
        }
        lanes.push_back(std::make_unique<device_lane>(device, on_device[device], settings));
    }
    return lanes;
}

}  // namespace pixeltrack
