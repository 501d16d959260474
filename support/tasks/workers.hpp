// Several tasks at once, on this machine.
#pragma once

#include <cstddef>
#include <functional>

namespace tasks {

// Calls `work` with each index below `count`, on up to `jobs` cores. They start in order, so that
// what they print shows the progress.
void run_at_once(std::size_t count, int jobs, const std::function<void(std::size_t)>& work);

}  // namespace tasks
