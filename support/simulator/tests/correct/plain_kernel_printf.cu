// printf from a kernel reaches standard output by the time the device has been waited for.

#include <unistd.h>
#include <cstdio>
#include <cstring>

#include "../require.cuh"

__global__ void greet(double weight) {
    printf("t%u b%u %s %.2f\n", threadIdx.x, blockIdx.x, "ok", weight);
}

int main() {
    std::FILE* log = std::tmpfile();
    REQUIRE(log);
    const int saved = dup(STDOUT_FILENO);
    dup2(fileno(log), STDOUT_FILENO);
    greet<<<2, 2>>>(1.5);
    const cudaError_t status = cudaDeviceSynchronize();
    std::fflush(stdout);
    dup2(saved, STDOUT_FILENO);
    OK(status);

    char text[256] = {};
    std::fseek(log, 0, SEEK_SET);
    REQUIRE(std::fread(text, 1, sizeof text - 1, log) > 0);
    const char* lines[] = {"t0 b0 ok 1.50\n", "t1 b0 ok 1.50\n", "t0 b1 ok 1.50\n",
                           "t1 b1 ok 1.50\n"};
    for (const char* line : lines) REQUIRE(std::strstr(text, line));  // any order
    std::fclose(log);
    return 0;
}
