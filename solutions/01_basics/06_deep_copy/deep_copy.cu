// Move a structure that is held together by pointers to the GPU.

#include <vector>

#include "event.hpp"
#include "workbook/cuda/check.hpp"

// Returns a copy of `count` objects in device memory, or null if there are none. It copies bytes,
// so any pointer among them keeps its value.
template <typename T>
T* upload(const T* objects, int count) {
    if (count == 0) return nullptr;
    T* copy = nullptr;
    check(cudaMalloc(&copy, count * sizeof(T)));
    check(cudaMemcpy(copy, objects, count * sizeof(T), cudaMemcpyHostToDevice));
    return copy;
}

// The other way: `count` objects from device memory, where the host cannot read them.
template <typename T>
std::vector<T> download(const T* objects, int count) {
    std::vector<T> copy(count);
    check(cudaMemcpy(copy.data(), objects, count * sizeof(T), cudaMemcpyDeviceToHost));
    return copy;
}

// Returns an event in device memory, equal to `original`, which must stay as it is.
event* copy_to_device(const event& original) {
    // BEGIN your code
    // From the leaves up, since a parent must hold its children's addresses before it is sent.
    // The pointers are rewritten in a host copy, which leaves the original alone.
    std::vector<track> tracks(original.tracks, original.tracks + original.track_count);
    for (track& each : tracks) each.charges = upload(each.charges, each.hit_count);

    const event staged = {original.track_count, upload(tracks.data(), original.track_count)};
    return upload(&staged, 1);
    // END your code
}

// Frees all that copy_to_device allocated for this event.
void free_on_device(event* device_event) {
    // BEGIN your code
    // The addresses to free are stored on the GPU, so they have to be fetched first.
    const event staged = download(device_event, 1)[0];
    for (const track& each : download(staged.tracks, staged.track_count)) {
        check(cudaFree(each.charges));  // freeing null does nothing
    }
    check(cudaFree(staged.tracks));
    check(cudaFree(device_event));
    // END your code
}
