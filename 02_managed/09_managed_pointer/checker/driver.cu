#include <cstring>
#include <stdexcept>
#include <utility>

#include "service/launcher.hpp"
#include "workbook/cuda/launch.hpp"
#include "workbook/driver/driver.hpp"

using service::make_managed;
using service::managed_pointer;

struct layer {
    float gain = 0;
    managed_pointer<float[]> charges;

    void for_each_member(auto visit) const { visit(charges); }
};

struct event {
    managed_pointer<layer[]> layers;

    void for_each_member(auto visit) const { visit(layers); }
};

__global__ void calibrate(const event* data) {
    const layer& own = data->layers.data()[blockIdx.y];
    float* charges = own.charges.data();
    const int count = own.charges.size();
    for (int i = threadIdx.x; i < count; i += blockDim.x) charges[i] *= own.gain;
}

namespace {

using driver::expect;

// The first layer's block is empty.
constexpr int layer_count = 2;

struct sample {
    explicit sample(int count) : values(driver::random_floats(count)) {
        owner->layers = make_managed<layer[]>(layer_count);
        owner->layers[0].charges = make_managed<float[]>(0);
        last().gain = gain;
        last().charges = make_managed<float[]>(count);
        std::memcpy(&last().charges[0], values.data(), count * sizeof(float));
    }

    layer& last() const { return owner->layers[layer_count - 1]; }

    void launch(cudaStream_t stream) {
        owner.block()->lend(stream);
        calibrate<<<dim3(1, layer_count), block_size, 0, stream>>>(owner.data());
        check(cudaGetLastError());
    }

    void check_values() const {
        driver::expect_equal("charges", &last().charges[0], driver::scaled(values, gain));
    }

    std::vector<float> values;
    float gain = driver::random_factor();
    managed_pointer<event> owner = make_managed<event>();
};

bool is_guarded(const managed_block& block) {
    try {
        block.host();
        return false;
    } catch (const std::logic_error&) {
        return true;
    }
}

void check_moves() {
    managed_block first(100, nullptr);
    const void* memory = first.data();
    const managed_block& source = first;
    managed_block second(std::move(first));
    expect(source.data() == nullptr && source.size_bytes() == 0,
           "the move constructor left its source with a pointer or a size.\nTwo owners would free "
           "the same memory.");
    managed_block third(200, nullptr);
    const managed_block& next_source = second;
    third = std::move(second);
    expect(third.data() == memory && third.size_bytes() == 100,
           "two moves did not carry a block's pointer and size along");
    expect(next_source.data() == nullptr && next_source.size_bytes() == 0,
           "the move assignment did not leave its source empty");
}

void check_events(int count, cudaStream_t stream) {
    sample first(count);
    first.launch(stream);
    expect(is_guarded(*first.owner.block()), "host() did not throw while its block was lent");
    // The host prepares the next event meanwhile, and reads this one while that runs.
    sample second(count / 100 + 1);
    first.owner.block()->take_back(stream);
    second.launch(stream);
    first.check_values();
    second.owner.block()->take_back(stream);
    second.check_values();
}

// The launcher attaches and prefetches by itself, so this needs the rest of the student's block.
void check_in_service(int count) {
    const sample only(count);
    const auto wrapper = [](service::context& on, const event* data) {
        on.launch(calibrate, data);
    };
    service::launcher launcher({.falls_back = false});
    launcher.launch(service::shape::manual(dim3(1, layer_count), block_size), wrapper, only.owner)
        .get();
    only.check_values();
}

constexpr driver::trial service_trial{1025, 1, "your blocks under the service's own launcher"};

}  // namespace

const std::vector<driver::trial> driver::trials = {{270'001}, {1}, {257}, service_trial};

void driver::run(trial chosen) {
    if (chosen.size == service_trial.size) return check_in_service(chosen.size);
    cudaStream_t stream = nullptr;
    check(cudaStreamCreateWithFlags(&stream, cudaStreamNonBlocking));
    observe([&] {
        try {
            check_moves();
            check_events(chosen.size, stream);
        } catch (const std::logic_error&) {
            expect(false,
                   "host() threw for a block that should be the host's.\nmembers() calls host(), "
                   "so it works only before a block is marked as lent, or afterwards.\nAnd "
                   "take_back must reach every member.");
        }
    });
    check(cudaStreamDestroy(stream));
}
