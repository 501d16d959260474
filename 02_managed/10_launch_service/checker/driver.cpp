#include "workbook/driver/driver.hpp"

#include <atomic>
#include <thread>

#include "../cluster_batch.hpp"
#include "service/workers.hpp"

bool gpu_is_usable();
service::future<processor> normalise_later(service::workers& workers, const batch& work,
                                           bool has_gpu);

namespace {

using driver::expect;

constexpr int thread_count = 4;
constexpr int floats_per_cluster = 3;

// A batch, in the memory that a program with or without a GPU would use.
class sample {
public:
    sample(int count, bool has_gpu)
        : count_(count),
          has_gpu_(has_gpu),
          // One more than the batch, which must stay as it is.
          before_(driver::random_floats((count + 1) * floats_per_cluster)) {
        for (int i = 1; i < count; i += 5) before_[i * floats_per_cluster + 2] = 0;
        const std::size_t size_bytes = before_.size() * sizeof(float);
        if (has_gpu) {
            check(cudaMallocManaged(&clusters, size_bytes, cudaMemAttachHost));
        } else {
            clusters = new cluster[count + 1];
        }
        __builtin_memcpy(clusters, before_.data(), size_bytes);
    }
    sample(const sample&) = delete;
    sample& operator=(const sample&) = delete;

    ~sample() {
        if (has_gpu_) {
            check(cudaFree(clusters));
        } else {
            delete[] clusters;
        }
    }

    batch work() const { return {clusters, count_}; }

    bool is_untouched() const {
        return __builtin_memcmp(clusters, before_.data(), before_.size() * sizeof(float)) == 0;
    }

    void check_result(processor reported) const {
        std::vector<float> expected = before_;
        for (int i = 0; i < count_; ++i) normalise(reinterpret_cast<cluster*>(expected.data())[i]);
        driver::expect_equal("clusters_as_floats", &clusters->x, expected);
        expect(count_ == 0 || reported == (has_gpu_ ? processor::gpu : processor::cpu),
               "the future names the wrong processor");
    }

private:
    cluster* clusters = nullptr;
    int count_;
    bool has_gpu_;
    std::vector<float> before_;
};

// The checker's machine makes the first count fail, as it does on a computer with no driver.
void check_detection() {
    static bool is_first = true;
#ifdef __CUDASIM__
    if (is_first && std::getenv("SIM_FAIL") != nullptr) {
        expect(!gpu_is_usable(), "gpu_is_usable() is true, although cudaGetDeviceCount failed");
        expect(cudaGetLastError() == cudaSuccess,
               "gpu_is_usable() left its error behind\nThe check after this thread's next launch "
               "would find it. cudaGetLastError() clears it.");
    }
#endif
    if (is_first) expect(gpu_is_usable(), "gpu_is_usable() is false, although there is a GPU now");
    is_first = false;
}

// The only worker is kept busy, so whatever happens meanwhile was done by the caller.
void check_deferral(int count, bool has_gpu) {
    const sample first(count + 1, has_gpu);
    const sample next(count + 1, has_gpu);
    service::workers workers(1);
    std::atomic<int> stage = 0;
    const service::future<void> busy = workers.schedule([&] {
        for (stage = 1; stage == 1;) std::this_thread::yield();
    });
    while (stage == 0) std::this_thread::yield();

    batch work = first.work();
    service::future<processor> result = normalise_later(workers, work, has_gpu);
    expect(first.is_untouched(), "normalise_later did the work itself, before any worker was free");
    work = next.work();
    stage = 2;
    const processor reported = result.get();
    expect(next.is_untouched(),
           "the worker normalised the caller's next batch.\nIt looked at `work` after "
           "normalise_later had returned. Was that captured by reference?");
    first.check_result(reported);
}

void check_threads(int count, bool has_gpu) {
    const sample samples[thread_count] = {
        {count, has_gpu}, {count + 1, has_gpu}, {count / 2, has_gpu}, {count / 3, has_gpu}};
    processor reported[thread_count] = {};
    service::workers workers(thread_count);
    std::thread threads[thread_count];
    for (int i = 0; i < thread_count; ++i) {
        threads[i] = std::thread(
            [&, i] { reported[i] = normalise_later(workers, samples[i].work(), has_gpu).get(); });
    }
    for (std::thread& each : threads) each.join();
    for (int i = 0; i < thread_count; ++i) samples[i].check_result(reported[i]);
}

}  // namespace

const std::vector<driver::trial> driver::trials = {{5003}, {1024}, {0}};

void driver::run(trial chosen) {
    check_detection();
    observe([&] {
        for (const bool has_gpu : {true, false}) {
            check_deferral(chosen.size % 1000, has_gpu);
            check_threads(chosen.size, has_gpu);
        }
    });
}
