// Three kinds of advice coexist on a range, and range queries answer for the whole range only.

#include <cstdio>

#include "../require.cuh"

const cudaMemLocation gpu = {cudaMemLocationTypeDevice, 0};
const cudaMemLocation cpu = {cudaMemLocationTypeHost, 0};

static int ask(cudaMemRangeAttribute what, const void* p, size_t bytes) {
    int answer = -99;
    cudaMemRangeGetAttribute(&answer, sizeof answer, what, p, bytes);
    return answer;
}

int main() {
    const size_t half = 2 << 20, all = 2 * half;
    char* p;
    OK(cudaMallocManaged(&p, all));
    REQUIRE(ask(cudaMemRangeAttributePreferredLocation, p, all) == cudaInvalidDeviceId);
    REQUIRE(ask(cudaMemRangeAttributeLastPrefetchLocation, p, all) == cudaInvalidDeviceId);

    OK(cudaMemAdvise(p, all, cudaMemAdviseSetPreferredLocation, gpu));
    OK(cudaMemAdvise(p, all, cudaMemAdviseSetAccessedBy, cpu));
    OK(cudaMemAdvise(p, half, cudaMemAdviseSetReadMostly, gpu));
    REQUIRE(ask(cudaMemRangeAttributeReadMostly, p, half) == 1);
    REQUIRE(ask(cudaMemRangeAttributeReadMostly, p, all) == 0);
    REQUIRE(ask(cudaMemRangeAttributePreferredLocation, p, all) == 0);
    int users[2];
    OK(cudaMemRangeGetAttribute(users, sizeof users, cudaMemRangeAttributeAccessedBy, p, all));
    REQUIRE(users[0] == cudaCpuDeviceId && users[1] == cudaInvalidDeviceId);

    OK(cudaMemPrefetchAsync(p, all, cpu, 0));  // leaves the preference alone
    OK(cudaDeviceSynchronize());
    REQUIRE(ask(cudaMemRangeAttributeLastPrefetchLocation, p, all) == cudaCpuDeviceId);
    REQUIRE(ask(cudaMemRangeAttributePreferredLocation, p, all) == 0);

    // Advice on one byte widens to its page.
    OK(cudaMemAdvise(p + half + 100, 1, cudaMemAdviseSetReadMostly, gpu));
    REQUIRE(ask(cudaMemRangeAttributeReadMostly, p + half, 4096) == 1);
    REQUIRE(ask(cudaMemRangeAttributeReadMostly, p + half, half) == 0);
    OK(cudaFree(p));
    return 0;
}
