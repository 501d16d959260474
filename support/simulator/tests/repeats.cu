// Launches that repeat, or only seem to. repeats_test.cpp runs each case with and without skipping.

#include <thread>

#include "cases.cuh"

constexpr int count = 5000;
constexpr int repeat_count = 6;

// Only a write that the simulator cannot see tells whether threads have run.
int run_count = 0;
struct report {
    ~report() { std::fprintf(stderr, "ran %d\n", run_count); }
} const at_exit;

__attribute__((no_sanitize_thread, noinline)) __device__ void count_run(int* runs) {
    ++*runs;
}

// Its first thread makes the launch long enough to be kept.
template <typename Body>
__global__ void long_kernel(int* runs, Body body) {
    const int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i == 0) {
        count_run(runs);
        unsigned state = blockDim.x;
        for (int step = 0; step < 8'000'000; ++step) state = state * state + step;
        if (state == 12345) count_run(runs);
    }
    if (i < count) body(i);
}

template <typename Body>
void launch(Body body, cudaStream_t stream = nullptr) {
    long_kernel<<<(count + 127) / 128, 128, 0, stream>>>(&run_count, body);
}

// Calls step(round) a few times, and prints a digest of `results` after each.
template <typename Step>
void repeat(const int* results, Step step) {
    static int copy[count];
    for (int round = 0; round < repeat_count; ++round) {
        step(round);
        OK(cudaMemcpy(copy, results, sizeof copy, cudaMemcpyDefault));
        unsigned digest = 0;
        for (const int each : copy) digest = digest * 31 + each;
        std::printf("%u\n", digest);
    }
}

void add_one(const int* in, int* out, cudaStream_t stream = nullptr) {
    launch([=] __device__(int i) { out[i] = in[i] + i + 1; }, stream);
}

// --- Some of these can be skipped ---

CASE(same_data) {
    int *in = on_device<int>(count), *out = unset<int>(count);
    repeat(out, [&](int) { add_one(in, out); });
}

CASE(pages_move_between) {
    int *in = managed<int>(count), *out = managed<int>(count);
    repeat(out, [&](int) {
        in[7] = 3;
        add_one(in, out);
        wait_for_gpu();
    });
}

CASE(cleared_total) {
    int* bins = on_device<int>(count);
    repeat(bins, [&](int) {
        OK(cudaMemset(bins, 0, count * sizeof(int)));
        launch([=] __device__(int i) { atomicAdd(&bins[i % 7], i); });
    });
}

CASE(with_barrier) {
    int* out = on_device<int>(count);
    repeat(out, [&](int) {
        launch([=] __device__(int i) {
            __shared__ int tile[128];
            tile[threadIdx.x] = i;
            __syncthreads();
            out[i] = tile[threadIdx.x ^ 1];
        });
    });
}

CASE(input_changes_once) {
    int *in = managed<int>(count), *out = on_device<int>(count);
    repeat(out, [&](int round) {
        // NOLINTNEXTLINE(bugprone-unchecked-string-to-number-conversion): the text is a number
        if (round == 3) std::sscanf("9", "%d", &in[count - 1]);  // unwatched
        add_one(in, out);
    });
}

__constant__ int factor;

CASE(constant_changes_once) {
    int* out = on_device<int>(count);
    repeat(out, [&](int round) {
        const int next = 1 + round / 3;
        OK(cudaMemcpyToSymbol(factor, &next, sizeof next));
        launch([=] __device__(int i) { out[i] = factor * i; });
    });
}

CASE(neighbour_changes_once) {
    struct fields {
        int own : 4, other : 4;
    };
    auto* out = reinterpret_cast<fields*>(on_device<int>(count));
    repeat(reinterpret_cast<int*>(out), [&](int round) {
        if (round == 3) OK(cudaMemset(out, 0x11, count * sizeof(int)));
        launch([=] __device__(int i) { out[i].own = 1; });
    });
}

// The second looks come in the 1st, 2nd and 4th launch.
CASE(harmless_race) {
    int* marks = on_device<int>(count);
    repeat(marks, [&](int) {
        OK(cudaMemset(marks, 0, count * sizeof(int)));
        launch([=] __device__(int i) {
            if (marks[i / 2] == 0) marks[i / 2] = 1;
        });
    });
}

// --- None of these can ---

CASE(in_place) {
    int* values = on_device<int>(count);
    repeat(values, [&](int) { add_one(values, values); });
}

CASE(prints) {
    int* out = on_device<int>(count);
    repeat(out, [&](int) {
        launch([] __device__(int i) {
            if (i == 0) printf("hello\n");
        });
    });
}

CASE(reads_clock) {
    int* out = on_device<int>(count);
    repeat(out, [&](int) { launch([=] __device__(int i) { out[i] = clock64(); }); });
}

CASE(allocates) {
    int* out = on_device<int>(count);
    repeat(out, [&](int) {
        launch([=] __device__(int i) {
            if (i == 0) out[0] = malloc(3 << 20) != nullptr;  // until the heap is full
        });
    });
}

__global__ void increment(int* value) {
    ++*value;
}

__global__ void parent(int* runs, int* value, int step_count) {
    count_run(runs);
    unsigned state = blockDim.x;
    for (int step = 0; step < step_count; ++step) state = state * state + step;
    if (state != 12345) increment<<<1, 1>>>(value);
}

CASE(has_child) {
    int* out = on_device<int>(count);
    repeat(out, [&](int) { parent<<<1, 1>>>(&run_count, out, 8'000'000); });
}

CASE(beside_host_thread) {
    std::thread([] {}).join();
    int *in = managed<int>(count), *out = managed<int>(count);
    repeat(out, [&](int) { add_one(in, out); });
}

// --- A mistake that comes only with a later launch ---

CASE(freed_input) {
    int *in = on_device<int>(count), *out = on_device<int>(count);
    repeat(out, [&](int round) {
        if (round == 4) OK(cudaFree(in));
        add_one(in, out);
    });
}

CASE(other_stream) {
    int *in = on_device<int>(count), *out = on_device<int>(count);
    repeat(out, [&](int round) {
        add_one(in, out);
        if (round == 4) add_one(in, out, new_stream(cudaStreamNonBlocking));
    });
}

CASE(host_does_not_wait) {
    int *in = managed<int>(count), *out = managed<int>(count);
    repeat(out, [&](int round) {
        add_one(in, out);
        if (round == 4) in[9] = 0;
    });
}

CASE(peer_access_ends) {
    int *in = on_device<int>(count), *out = on_device<int>(count);
    wait_for_gpu();
    OK(cudaSetDevice(1));
    OK(cudaDeviceEnablePeerAccess(0, 0));
    repeat(out, [&](int round) {
        if (round == 4) OK(cudaDeviceDisablePeerAccess(0));
        add_one(in, out);
    });
}

CASE(destroyed_texture) {
    int *in = on_device<int>(count), *out = on_device<int>(count);
    cudaResourceDesc resource = {};
    resource.resType = cudaResourceTypeLinear;
    resource.res.linear = {in, cudaCreateChannelDesc<int>(), count * sizeof(int)};
    const cudaTextureDesc sampling = {};
    cudaTextureObject_t texture = 0;
    OK(cudaCreateTextureObject(&texture, &resource, &sampling, nullptr));
    repeat(out, [&](int round) {
        if (round == 4) OK(cudaDestroyTextureObject(texture));
        launch([=] __device__(int i) { out[i] = tex1Dfetch<int>(texture, i); });
    });
}

#ifdef HIDDEN_WRITE
struct large {
    int values[10];
};

__attribute__((noinline)) __device__ large after(const large& old) {
    return {{old.values[0] + 1}};
}

// The store is `depth` constructors away from the `new`.
template <int depth>
struct nested {
    nested<depth - 1> inner;
    __device__ explicit nested(large old) : inner(old) {}
};

template <>
struct nested<1> {
    large inner;
    __device__ explicit nested(large old) : inner(after(old)) {}
};

CASE(built_in_place) {
    auto* out = reinterpret_cast<large*>(on_device<int>(count));
    repeat(reinterpret_cast<int*>(out), [&](int) {
        launch([=] __device__(int i) {
#if HIDDEN_WRITE == 0
            if (i == 0) new (out) large(after(large(*out)));
#else
            if (i == 0) new (out) nested<HIDDEN_WRITE>(*out);
#endif
        });
    });
}
#endif
