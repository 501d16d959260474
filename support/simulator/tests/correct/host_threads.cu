// One host thread waits for a kernel, and tells another in each of the ways that there are.
// run with: SIM_PLATFORM=wsl

#include <pthread.h>
#include <semaphore.h>

#include <atomic>
#include <condition_variable>
#include <future>
#include <mutex>
#include <shared_mutex>
#include <thread>

#include "../cases.cuh"

__global__ void increment(int* value) {
    ++*value;
}

__global__ void raise_to_index(int* best) {
    atomicMax_system(best, int(threadIdx.x));
}

void compute(int* value) {
    cudaStream_t stream = new_stream(cudaStreamNonBlocking);
    increment<<<1, 1, 0, stream>>>(value);
    OK(cudaStreamSynchronize(stream));
}

// The listener uses the result on the host, and then in a stream of its own.
template <typename Tell, typename Listen>
void hand_over(Tell tell, Listen listen) {
    int* value = managed<int>();
    std::thread listener([&] {
        listen();
        REQUIRE(*value == 2);
        compute(value);
    });
    compute(value);
    ++*value;
    tell();
    listener.join();
    REQUIRE(*value == 3);
}

template <typename Mutex>
void hand_over_by() {
    Mutex lock;
    lock.lock();
    hand_over([&] { lock.unlock(); }, [&] { const std::lock_guard held(lock); });
}

CASE(locks) {
    hand_over_by<std::mutex>();
    hand_over_by<std::recursive_mutex>();
    hand_over_by<std::shared_mutex>();

    std::shared_timed_mutex lock;
    lock.lock();
    hand_over([&] { lock.unlock(); },
              [&] { REQUIRE(std::shared_lock(lock, std::chrono::minutes(1)).owns_lock()); });
}

CASE(condition_variable) {
    std::mutex lock;
    std::condition_variable changed;
    bool is_ready = false;
    hand_over(
        [&] {
            const std::lock_guard held(lock);
            is_ready = true;
            changed.notify_one();
        },
        [&] {
            std::unique_lock held(lock);
            changed.wait(held, [&] { return is_ready; });
        });
}

CASE(semaphores_and_barriers) {
    sem_t posted;
    sem_init(&posted, 0, 0);
    hand_over([&] { sem_post(&posted); }, [&] { sem_wait(&posted); });
    pthread_barrier_t both;
    pthread_barrier_init(&both, nullptr, 2);
    hand_over([&] { pthread_barrier_wait(&both); }, [&] { pthread_barrier_wait(&both); });
}

CASE(flags) {
    const auto hand_over_through = [](auto& flag) {
        hand_over([&] { flag = true; },
                  [&] {
                      while (!flag) std::this_thread::yield();
                  });
    };
    std::atomic<bool> atomic_flag = false;
    volatile bool volatile_flag = false;
    hand_over_through(atomic_flag);
    hand_over_through(volatile_flag);
}

CASE(futures) {
    std::promise<void> done;
    hand_over([&] { done.set_value(); }, [&] { done.get_future().wait(); });

    int* value = managed<int>();
    std::async(std::launch::async, compute, value).get();
    REQUIRE(*value == 1);
}

template <typename Work>
void in_two_threads(Work work) {
    std::thread other(work);
    work();
    other.join();
}

CASE(initialised_once) {
    int* value = managed<int>();
    std::once_flag once;
    const auto use = [&] {
        static const int* const result = (compute(value), value);
        REQUIRE(*result == 1);
    };
    const auto use_again = [&] {
        std::call_once(once, compute, value);
        REQUIRE(*value == 2);
    };
    in_two_threads(use);
    in_two_threads(use_again);
}

CASE(a_wait_as_the_thread_ends) {
    struct waiter {
        ~waiter() { OK(cudaStreamSynchronize(cudaStreamPerThread)); }
    };
    int* value = managed<int>();
    std::thread([&] {
        thread_local const waiter at_end;
        increment<<<1, 1, 0, cudaStreamPerThread>>>(value);
    }).join();
    REQUIRE(*value == 1);
}

CASE(a_host_function_between_two_kernels) {
    int* value = managed<int>();
    cudaStream_t stream = new_stream();
    increment<<<1, 1, 0, stream>>>(value);
    OK(cudaLaunchHostFunc(
        stream, [](void* data) { *static_cast<int*>(data) *= 10; }, value));
    increment<<<1, 1, 0, stream>>>(value);
    OK(cudaStreamSynchronize(stream));
    REQUIRE(*value == 11);
}

CASE(a_first_guess_for_compare_and_swap) {
    int* best = nullptr;
    OK(cudaMallocHost(&best, sizeof *best));
    // The first needs a swap, and the second does not.
    for (const int mine : {100, 5}) {
        *best = 0;
        raise_to_index<<<1, 64>>>(best);
        for (int seen = *best; seen < mine;) seen = __sync_val_compare_and_swap(best, seen, mine);
        wait_for_gpu();
        REQUIRE(*best == max(mine, 63));
    }
}
