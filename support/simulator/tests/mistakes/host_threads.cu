// One host thread's wait does not count for another. Each race is run in the order that hides it
// best, by a flag that the simulator cannot see.

#include <future>
#include <mutex>
#include <thread>

#include "../cases.cuh"

__global__ void fill(int* value) {
    *value = 1;
}

__global__ void look(const int* value, int* seen) {
    // diagnosis: missing_wait launch_after_anothers_wait
    *seen = *value;
}

__global__ void count(int* total) {
    atomicAdd_system(total, 1);
}

int stage = 0;

__attribute__((no_sanitize_thread, noinline)) void reach(int next) {
    __atomic_store_n(&stage, next, __ATOMIC_SEQ_CST);
}

__attribute__((no_sanitize_thread, noinline)) void await(int wanted) {
    while (__atomic_load_n(&stage, __ATOMIC_SEQ_CST) != wanted) sched_yield();
}

// The other thread is told of the launch, and acts once the wait is over.
template <typename Act>
void race(int* value, Act act) {
    std::promise<void> launched;
    std::thread other([&] {
        launched.get_future().wait();
        await(1);
        act();
    });
    fill<<<1, 1>>>(value);
    launched.set_value();
    wait_for_gpu();
    REQUIRE(*value == 1);
    reach(1);
    other.join();
}

CASE(read_after_anothers_wait) {
    int* value = managed<int>();
    // diagnosis: missing_wait read_after_anothers_wait
    race(value, [&] { printf("%d\n", *value); });
}

CASE(launch_after_anothers_wait) {
    int* values = managed<int>(2);
    race(values, [&] { look<<<1, 1, 0, new_stream(cudaStreamNonBlocking)>>>(values, values + 1); });
}

CASE(other_memory_after_anothers_wait) {
    int* unrelated = managed<int>();
    // diagnosis: no_concurrent_access other_memory_after_anothers_wait SIM_PLATFORM=wsl
    race(managed<int>(), [&] { *unrelated = 1; });
}

CASE(different_locks) {
    int* value = managed<int>();
    std::mutex locks[2];
    std::thread other([&] {
        await(1);
        const std::lock_guard held(locks[0]);
        // diagnosis: missing_wait different_locks
        *value = 2;
    });
    {
        const std::lock_guard held(locks[1]);
        fill<<<1, 1>>>(value);  // BUG
        wait_for_gpu();
    }
    reach(1);
    other.join();
}

void write_before_launch(int* by_host, int* by_kernel) {
    std::thread other([&] {
        // diagnosis: missing_wait the_host_comes_first
        // diagnosis: no_concurrent_access the_host_comes_first_elsewhere SIM_PLATFORM=wsl
        *by_host = 2;
        reach(1);
    });
    await(1);
    fill<<<1, 1>>>(by_kernel);
    other.join();
}

CASE(the_host_comes_first) {
    int* value = managed<int>();
    write_before_launch(value, value);
}

CASE(the_host_comes_first_elsewhere) {
    write_before_launch(managed<int>(), managed<int>());
}

CASE(a_host_function_is_no_wait) {
    int* value = managed<int>();
    fill<<<1, 1>>>(value);  // BUG
    OK(cudaLaunchHostFunc(
        nullptr, [](void*) {}, nullptr));
    // diagnosis: missing_wait a_host_function_is_no_wait
    printf("%d\n", *value);
}

CASE(a_result_of_atomics_read_early) {
    int* total = managed<int>();
    count<<<1, 32>>>(total);  // BUG
    // diagnosis: missing_wait a_result_of_atomics_read_early
    const int early = *total;
    wait_for_gpu();
    printf("%d\n", early);
}
