// Forks, resets and static objects that are in good time.

#include <sys/wait.h>
#include <unistd.h>

#include "../cases.cuh"

__global__ void fill(int* value) {
    *value = 1;
}

void use_cuda() {
    int* value = managed<int>();
    fill<<<1, 1>>>(value);
    wait_for_gpu();
    REQUIRE(*value == 1);
    OK(cudaFree(value));
}

bool succeeds_in_child(void (*work)()) {
    if (fork() == 0) {
        work();
        std::exit(0);
    }
    int status = 1;
    wait(&status);
    return status == 0;
}

// This is made before the next, and so before any CUDA call.
const bool has_forked_in_time = succeeds_in_child(use_cuda);

// Its constructor starts CUDA, which therefore outlives it.
struct owner {
    int* value = managed<int>();
    pid_t process = getpid();

    ~owner() {
        if (getpid() == process && cudaFree(value) != cudaSuccess) _exit(1);
    }
} global;

CASE(a_fork_before_the_first_call) {
    REQUIRE(has_forked_in_time);
}

CASE(a_child_that_leaves_cuda_alone) {
    use_cuda();
    REQUIRE(succeeds_in_child([] {}));
    use_cuda();
}

CASE(a_static_made_after_the_first_call) {
    use_cuda();
    static const owner late;
}
