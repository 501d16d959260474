#include "tasks/workers.hpp"

#include <oneapi/tbb/info.h>
#include <oneapi/tbb/task_group.h>

#include <algorithm>
#include <atomic>

namespace tasks {

void run_at_once(std::size_t count, int jobs, const std::function<void(std::size_t)>& work) {
    std::atomic<std::size_t> next = 0;
    oneapi::tbb::task_group workers;
    for (int i = 0; i < std::min(jobs, oneapi::tbb::info::default_concurrency()); ++i) {
        workers.run([&] {
            for (std::size_t index = next++; index < count; index = next++) work(index);
        });
    }
    workers.wait();
}

}  // namespace tasks
