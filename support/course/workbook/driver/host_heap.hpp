// Finds ordinary host memory that is allocated during an observation and never freed, which no
// trace shows. Only a simulated program has this. What is left at exit goes to a file: report.hpp.
#pragma once

namespace driver {

void start_tracking_host_heap(int trial_index);
void stop_tracking_host_heap();

}  // namespace driver
