// Sends the beam spot with every batch. In a real run it drifts, so it is not one of the
// conditions that go to the device once.
#pragma once

#include "pixeltrack/data/conditions.hpp"
#include "pixeltrack/modules/lane_buffer.hpp"

namespace pixeltrack {

class beam_spot_module {
public:
    explicit beam_spot_module(buffer_home home)
        : position_(home, "beam spot", memory::usage::upload) {}

    void prepare(const beam_spot& beam) { position_.for_host(1)[0] = beam.position; }

    const vector3* run() { return position_.upload(); }

    void release() { position_.take_back(); }

private:
    lane_buffer<vector3> position_;
};

}  // namespace pixeltrack
