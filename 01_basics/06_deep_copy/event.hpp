// A collision's tracks, and the charge that each left in the detector's layers.
#pragma once

struct track {
    int hit_count;
    float* charges;  // hit_count of them; null if there are none
};

struct event {
    int track_count;  // at least 1
    track* tracks;
};

event* copy_to_device(const event& original);
void free_on_device(event* device_event);
