#include "slow_gpu.hpp"

#include <unistd.h>

#include <set>

#include "workbook/driver/fair_clock.hpp"

namespace {

using namespace std::chrono_literals;

// Only a wrong answer ever sleeps or spins this long with no slot at work, and events left to
// start.
constexpr auto patience = 2s;
// Time for a scheduler that has lost track of its events to show it, by carrying on or returning.
constexpr auto linger = 100ms;
constexpr auto tick = 50ms;

slow_gpu* current = nullptr;
thread_local bool is_server = false;

}  // namespace

slow_gpu::slow_gpu(std::size_t stream_count, int held_rounds)
    : stream_count_(stream_count), held_rounds_(held_rounds), server_([this] { serve(); }) {
    current = this;
}

void slow_gpu::stop() {
    {
        const std::scoped_lock guard(lock_);
        is_stopped_ = true;
    }
    changed_.notify_all();
    if (server_.joinable()) server_.join();
}

void slow_gpu::hold(cudaStream_t stream, std::function<void()> function) {
    const std::scoped_lock guard(lock_);
    held_.push_back({stream, std::move(function)});
    changed_.notify_all();
}

bool slow_gpu::holds(cudaStream_t stream) const {
    const std::scoped_lock guard(lock_);
    for (const held_function& each : held_) {
        if (each.stream == stream) return true;
    }
    return false;
}

bool slow_gpu::is_in_host_function() {
    return is_server;
}

void slow_gpu::note_work(int change) {
    const std::scoped_lock guard(lock_);
    working_count_ += change;
    changed_.notify_all();
}

void slow_gpu::note_mistake(const std::string& text) {
    const std::scoped_lock guard(lock_);
    if (mistake_.empty()) mistake_ = text;
    changed_.notify_all();
}

std::string slow_gpu::mistake() const {
    const std::scoped_lock guard(lock_);
    return mistake_;
}

std::size_t slow_gpu::busy_stream_count() const {
    std::set<cudaStream_t> streams;
    for (const held_function& each : held_) streams.insert(each.stream);
    return streams.size();
}

bool slow_gpu::await(std::unique_lock<std::mutex>& guard, std::chrono::milliseconds idle_limit,
                     const std::function<bool()>& is_over) {
    driver::fair_clock idle;
    while (!is_over()) {
        if (changed_.wait_for(guard, tick) == std::cv_status::no_timeout || working_count_ > 0) {
            idle = {};
        } else if (idle.advance(getpid(), tick) >= idle_limit) {
            return is_over();
        }
    }
    return true;
}

void slow_gpu::await_full_round(std::unique_lock<std::mutex>& guard) {
    const auto is_over = [&] {
        return is_stopped_ || !mistake_.empty() || busy_stream_count() >= stream_count_;
    };
    if (!await(guard, patience, is_over)) {
        mistake_ = "a thread stood still while the GPU was busy\n      expected  " +
                   std::to_string(stream_count_) +
                   " streams with work in flight\n      observed  " +
                   std::to_string(busy_stream_count()) +
                   "\nWaiting for a future, a flag or a lock holds the thread just as a CUDA wait "
                   "does.\nLet the task end, and continue in a new one.";
    }
    await(guard, linger, [&] { return is_stopped_; });
}

void slow_gpu::serve() {
    is_server = true;
    std::unique_lock guard(lock_);
    for (int round = 0;; ++round) {
        changed_.wait(guard, [&] { return is_stopped_ || !held_.empty(); });
        if (round < held_rounds_) await_full_round(guard);
        for (std::size_t left = held_.size(); left > 0 && !is_stopped_; --left) {
            const held_function next = std::move(held_.front());
            held_.pop_front();
            guard.unlock();
            next.call();
            guard.lock();
        }
        if (is_stopped_) return;
    }
}

// The linker sends the student's calls to the __wrap_ names, and the __real_ ones to CUDA.
decltype(cudaLaunchHostFunc) real_launch asm("__real_cudaLaunchHostFunc");
decltype(cudaLaunchHostFunc) held_launch asm("__wrap_cudaLaunchHostFunc");
decltype(cudaStreamAddCallback) real_callback asm("__real_cudaStreamAddCallback");
decltype(cudaStreamAddCallback) held_callback asm("__wrap_cudaStreamAddCallback");

#ifdef __CUDASIM__
static cudaError_t launch_late(cudaStream_t stream, std::function<void()> function) {
    if (is_server) {
        current->note_mistake(
            "a host function made a CUDA call\nIt should only hand a task to the arena.");
    }
    // The empty function tells the simulator that the host may now use the stream's results.
    const cudaError_t status = real_launch(
        stream, [](void*) {}, nullptr);
    if (status == cudaSuccess) current->hold(stream, std::move(function));
    return status;
}

cudaError_t held_launch(cudaStream_t stream, cudaHostFn_t function, void* data) {
    if (function == nullptr) return cudaErrorInvalidValue;
    return launch_late(stream, [=] { function(data); });
}

cudaError_t held_callback(cudaStream_t stream, cudaStreamCallback_t callback, void* data,
                          unsigned flags) {
    if (callback == nullptr || flags != 0) return cudaErrorInvalidValue;
    return launch_late(stream, [=] { callback(stream, cudaSuccess, data); });
}
#else
// A real GPU is late by itself.
cudaError_t held_launch(cudaStream_t stream, cudaHostFn_t function, void* data) {
    return real_launch(stream, function, data);
}

cudaError_t held_callback(cudaStream_t stream, cudaStreamCallback_t callback, void* data,
                          unsigned flags) {
    return real_callback(stream, callback, data, flags);
}
#endif
