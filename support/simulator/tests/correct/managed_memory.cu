// Allocating managed memory, and hints about it.
// run with: SIM_PLATFORM=hmm

#include <new>

#include "../cases.cuh"
#include "../elementwise.cuh"

const cudaMemLocation gpu = {cudaMemLocationTypeDevice, 0};
const cudaMemLocation cpu = {cudaMemLocationTypeHost, 0};

// cudaMallocManaged refuses flags of 0 and accepts the two attach flags.
CASE(managed_bad_flags) {
    void* p = nullptr;
    REQUIRE(cudaMallocManaged(&p, 4096, 0) == cudaErrorInvalidValue);
    REQUIRE(cudaGetLastError() == cudaErrorInvalidValue);
    OK(cudaMallocManaged(&p, 4096, cudaMemAttachGlobal));
    OK(cudaFree(p));
    OK(cudaMallocManaged(&p, 4096, cudaMemAttachHost));
    OK(cudaFree(p));
    OK(cudaFree(nullptr));
}

// cudaFree of a kernel's input straight after the launch waits for the kernel (observed behaviour,
// not promised).
__global__ void twice(const int* in, int* out) {
    out[threadIdx.x] = 2 * in[threadIdx.x];
}

CASE(free_after_launch) {
    int *in = managed<int>(128), *out = managed<int>(128);
    for (int i = 0; i < 128; ++i) in[i] = i;
    twice<<<1, 128>>>(in, out);
    OK(cudaFree(in));
    OK(cudaDeviceSynchronize());
    for (int i = 0; i < 128; ++i) REQUIRE(out[i] == 2 * i);
}

// A base class puts objects and object arrays in managed memory; a kernel takes one by reference.
struct InManaged {
    static void* operator new(size_t bytes) {
        void* p = nullptr;
        if (cudaMallocManaged(&p, bytes) != cudaSuccess) throw std::bad_alloc();
        return p;
    }
    static void* operator new[](size_t bytes) { return operator new(bytes); }
    static void operator delete(void* p) { cudaFree(p); }
    static void operator delete[](void* p) { cudaFree(p); }
};

struct Cell : InManaged {
    int value = 10;
};

struct Row : InManaged {
    Cell* cells;
    explicit Row(int n) : cells(new Cell[n]) {}
    Row(const Row&) = delete;
    ~Row() { delete[] cells; }
    __host__ __device__ int& at(int i) { return cells[i].value; }
};

__global__ void offset(Row& row) {
    row.at(threadIdx.x) += threadIdx.x;
}

CASE(class_operator_new) {
    Row* row = new Row(48);
    offset<<<1, 48>>>(*row);
    OK(cudaDeviceSynchronize());
    for (int i = 0; i < 48; ++i) REQUIRE(row->at(i) == 10 + i);
    delete row;
    OK(cudaGetLastError());
}

// Three kinds of advice coexist on a range, and range queries answer for the whole range only.
static int ask(cudaMemRangeAttribute what, const void* p, size_t bytes) {
    int answer = -99;
    cudaMemRangeGetAttribute(&answer, sizeof answer, what, p, bytes);
    return answer;
}

CASE(advice_combined) {
    const size_t half = 2 << 20, all = 2 * half;
    char* p = unset<char>(all, true);
    REQUIRE(ask(cudaMemRangeAttributePreferredLocation, p, all) == cudaInvalidDeviceId);
    REQUIRE(ask(cudaMemRangeAttributeLastPrefetchLocation, p, all) == cudaInvalidDeviceId);

    OK(cudaMemAdvise(p, all, cudaMemAdviseSetPreferredLocation, gpu));
    OK(cudaMemAdvise(p, all, cudaMemAdviseSetAccessedBy, cpu));
    OK(cudaMemAdvise(p, half, cudaMemAdviseSetReadMostly, gpu));
    REQUIRE(ask(cudaMemRangeAttributeReadMostly, p, half) == 1);
    REQUIRE(ask(cudaMemRangeAttributeReadMostly, p, all) == 0);
    REQUIRE(ask(cudaMemRangeAttributePreferredLocation, p, all) == 0);
    int users[2];
    OK(cudaMemRangeGetAttribute(users, sizeof users, cudaMemRangeAttributeAccessedBy, p, all));
    REQUIRE(users[0] == cudaCpuDeviceId && users[1] == cudaInvalidDeviceId);

    OK(cudaMemPrefetchAsync(p, all, cpu, 0));  // leaves the preference alone
    OK(cudaDeviceSynchronize());
    REQUIRE(ask(cudaMemRangeAttributeLastPrefetchLocation, p, all) == cudaCpuDeviceId);
    REQUIRE(ask(cudaMemRangeAttributePreferredLocation, p, all) == 0);

    // Advice on one byte widens to its page.
    OK(cudaMemAdvise(p + half + 100, 1, cudaMemAdviseSetReadMostly, gpu));
    REQUIRE(ask(cudaMemRangeAttributeReadMostly, p + half, 4096) == 1);
    REQUIRE(ask(cudaMemRangeAttributeReadMostly, p + half, half) == 0);
}

// Prefetch accepts managed memory and refuses cudaMalloc memory; malloc memory depends on
// pageableMemoryAccess.
CASE(prefetch_non_managed) {
    const size_t bytes = 1 << 20;
    int pageable;
    void* heap = std::calloc(bytes, 1);
    OK(cudaDeviceGetAttribute(&pageable, cudaDevAttrPageableMemoryAccess, 0));
    OK(cudaMemPrefetchAsync(managed<char>(bytes), bytes, gpu, 0));
    REQUIRE(cudaMemPrefetchAsync(unset<char>(bytes), bytes, gpu, 0) == cudaErrorInvalidValue);
    REQUIRE(cudaMemPrefetchAsync(heap, bytes, gpu, 0) ==
            (pageable ? cudaSuccess : cudaErrorInvalidValue));
    REQUIRE(cudaGetLastError() == cudaErrorInvalidValue);
    OK(cudaDeviceSynchronize());
    std::free(heap);
}

// A wrapper picks the CUDA 12 or CUDA 13 form of cudaMemPrefetchAsync from CUDART_VERSION.
static cudaError_t move_to(const void* p, size_t bytes, int device, cudaStream_t s) {
#if CUDART_VERSION >= 13000
    cudaMemLocation where{};
    where.type = device == cudaCpuDeviceId ? cudaMemLocationTypeHost : cudaMemLocationTypeDevice;
    where.id = device == cudaCpuDeviceId ? 0 : device;
    return cudaMemPrefetchAsync(p, bytes, where, 0, s);
#else
    return cudaMemPrefetchAsync(p, bytes, device, s);
#endif
}

CASE(prefetch_portable_signature) {
    const int n = 1 << 16;
    int* v = managed<int>(n);
    cudaStream_t s = new_stream();
    for (int i = 0; i < n; ++i) v[i] = -i;
    OK(move_to(v, n * sizeof(int), 0, s));
    add<<<n / 256, 256, 0, s>>>(v, n, n);
    OK(move_to(v, n * sizeof(int), cudaCpuDeviceId, s));
    OK(cudaStreamSynchronize(s));
    for (int i = 0; i < n; ++i) REQUIRE(v[i] == n - i);
}

// Prefetching to a device that does not exist returns cudaErrorInvalidDevice and does no lasting
// harm.
CASE(prefetch_wrong_device) {
    int devices, *v = managed<int>(256);
    OK(cudaGetDeviceCount(&devices));
    for (int i = 0; i < 256; ++i) v[i] = i;
    const cudaMemLocation absent = {cudaMemLocationTypeDevice, devices};
    REQUIRE(cudaMemPrefetchAsync(v, 256 * sizeof(int), absent, 0) == cudaErrorInvalidDevice);
    REQUIRE(cudaGetLastError() == cudaErrorInvalidDevice);
    OK(cudaGetLastError());  // reading it cleared it
    add<<<1, 256>>>(v, 256, 1);
    OK(cudaDeviceSynchronize());
    REQUIRE(v[255] == 256);
}
