// timed_cases REPEATS [NAME]: prints each case's name, and its median time in microseconds.

#include <algorithm>
#include <map>
#include <string>

#include "simulator/calibration/checks/timed_case.cuh"

namespace {

long repeats = 0;

std::map<std::string, double (*)()>& all_cases() {
    static std::map<std::string, double (*)()> cases;
    return cases;
}

}  // namespace

timed_case::timed_case(const char* name, double (*run)()) {
    all_cases()[name] = run;
}

double time_us(const std::function<void()>& work) {
    const cudaEvent_t start = new_event(), stop = new_event();
    std::vector<float> times_ms(1 + repeats);
    for (float& time_ms : times_ms) {
        check(cudaEventRecord(start));
        work();
        check(cudaEventRecord(stop));
        time_ms = elapsed_ms(start, stop);
        check(cudaGetLastError());
    }
    check(cudaEventDestroy(start));
    check(cudaEventDestroy(stop));
    // The first was the warm-up.
    std::sort(times_ms.begin() + 1, times_ms.end());
    return 1000.0 * times_ms[1 + repeats / 2];
}

int main(int argc, char** argv) {
    if (argc > 1) repeats = std::strtol(argv[1], nullptr, 10);
    if (repeats < 1 || argc > 3 || (argc == 3 && !all_cases().contains(argv[2]))) {
        std::fprintf(stderr, "usage: timed_cases REPEATS [NAME]\nThe names are:\n");
        for (const auto& [name, run] : all_cases()) std::fprintf(stderr, "  %s\n", name.c_str());
        return 64;
    }
    for (const auto& [name, run] : all_cases()) {
        if (argc == 2 || name == argv[2]) std::printf("%s %.2f\n", name.c_str(), run());
    }
}
