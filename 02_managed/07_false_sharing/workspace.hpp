// What a long computation keeps between its rounds.
#pragma once

struct workspace {
    float* values;     // managed; between the first round and the last, only kernels use them
    int* rounds_done;  // only the host uses it
};

workspace create_workspace(int count);
void run_round(workspace work, int count);
void destroy_workspace(workspace work);
