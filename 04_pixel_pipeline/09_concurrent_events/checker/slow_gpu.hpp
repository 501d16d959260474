// The simulator does its work at once, so a thread that waits for it looks just like one that does
// not. This makes it seem slow, by holding back the student's host functions. On a real GPU it
// holds nothing.
#pragma once

#include <cuda_runtime.h>

#include <chrono>
#include <condition_variable>
#include <cstddef>
#include <deque>
#include <functional>
#include <mutex>
#include <string>
#include <thread>

// One exists at a time.
class slow_gpu {
public:
    // The first `held_rounds` times, no host function runs until `stream_count` streams have one.
    slow_gpu(std::size_t stream_count, int held_rounds);

    // Those that have not run by now never do.
    ~slow_gpu() { stop(); }
    void stop();

    // Takes over a host function whose turn has come.
    void hold(cudaStream_t stream, std::function<void()> function);

    bool holds(cudaStream_t stream) const;
    static bool is_in_host_function();

    // While some call to a slot is under way, the student's threads are not stuck.
    void note_work(int change);

    // Only the first is kept. Nothing is held back after it.
    void note_mistake(const std::string& text);
    std::string mistake() const;

private:
    struct held_function {
        cudaStream_t stream;
        std::function<void()> call;
    };

    void serve();
    // Gives up, and returns false, once the other threads have wasted `idle_limit` in a row. Time
    // in which a busy machine keeps one from running does not count.
    bool await(std::unique_lock<std::mutex>& guard, std::chrono::milliseconds idle_limit,
               const std::function<bool()>& is_over);
    void await_full_round(std::unique_lock<std::mutex>& guard);
    std::size_t busy_stream_count() const;

    std::size_t stream_count_;
    int held_rounds_;
    mutable std::mutex lock_;
    std::condition_variable changed_;
    std::deque<held_function> held_;
    int working_count_ = 0;
    bool is_stopped_ = false;
    std::string mistake_;
    std::thread server_;
};
