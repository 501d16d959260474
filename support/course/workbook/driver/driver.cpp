#include "workbook/driver/driver.hpp"

#include <sys/resource.h>

#include <string>

#include "workbook/driver/report.hpp"

#ifdef __CUDASIM__
#include <nvtx3/nvToolsExt.h>

#include "trace/marks.hpp"
#include "workbook/driver/host_heap.hpp"
#endif

namespace driver {
namespace {

constexpr int skipped_status = 77;
constexpr rlim_t max_file_bytes = 64 << 20;

int trial_index = 0;
std::size_t needed_bytes = 0;

std::string trial_text() {
    const trial& chosen = trials[trial_index];
    const std::string rounds = chosen.rounds > 1 ? printed(" and %d rounds", chosen.rounds) : "";
    const std::string size = printed("size %d", chosen.size) + rounds;
    return "This was the trial with " + (chosen.about != nullptr ? chosen.about : size) + ".";
}

// To the report, or to the file that has its name and `suffix`. Returns false if nobody has asked
// for a report.
bool write_report(const std::string& text, const char* suffix = "", const char* mode = "w") {
    const char* path = std::getenv(report_variable);
    if (path == nullptr) return false;
    if (std::FILE* file = std::fopen((path + std::string(suffix)).c_str(), mode)) {
        std::fputs(text.c_str(), file);
        std::fclose(file);
    }
    return true;
}

[[noreturn]] void finish(const char* word, const std::string& text, int status) {
    if (!write_report(word + text + "\n")) std::printf("%s%s\n", word, text.c_str());
    std::exit(status);
}

[[noreturn]] void fail(const std::string& text) {
    finish(report_wrong, text + "\n" + trial_text(), EXIT_FAILURE);
}

std::string difference(double found, double expected) {
    return printed("\n      expected  %.9g\n      observed  %.9g", expected, found);
}

template <typename T>
void compare(const char* name, const T* found, const std::vector<T>& expected) {
    if (found == nullptr) fail(printed("`%s` is a null pointer", name));
    std::size_t wrong_count = 0;
    std::size_t first = 0;
    for (std::size_t i = 0; i < expected.size(); ++i) {
        if (found[i] != expected[i] && wrong_count++ == 0) first = i;
    }
    if (wrong_count == 0) return;
    const char* question =
        first == expected.size() / 4
            ? "\nOnly the first quarter is right. Is a size in elements instead of bytes?"
            : "\nThey are all at the end. Does the work reach the last element?";
    const bool is_tail = first > 0 && first + wrong_count == expected.size();
    fail(printed("%zu of %zu results are wrong, starting with %s[%zu]", wrong_count,
                 expected.size(), name, first) +
         difference(found[first], expected[first]) + (is_tail ? question : ""));
}

// --- Telling the GPU's troubles from the student's ---

bool takes_page_faults() {
    int answer = 0;
    check(cudaDeviceGetAttribute(&answer, cudaDevAttrConcurrentManagedAccess, 0));
    return answer != 0;
}

void note_fact(const std::string& fact) {
    write_report(fact + "\n", facts_suffix, "a");
}

cudaError_t try_allocating(std::size_t size_bytes, bool is_managed = false) {
    void* trial_memory = nullptr;
    const cudaError_t status = is_managed ? cudaMallocManaged(&trial_memory, size_bytes)
                                          : cudaMalloc(&trial_memory, size_bytes);
    return status == cudaSuccess ? cudaFree(trial_memory) : status;
}

// Another user may have filled the GPU since the start.
void note_final_facts() {
    // A launch needs memory too, for code and stacks.
    constexpr std::size_t margin_bytes = 256 << 20;
    if (const cudaError_t left = cudaGetLastError(); left != cudaSuccess)
        note_fact(cudaGetErrorName(left));
    if (try_allocating(needed_bytes + margin_bytes) == cudaSuccess) note_fact(fact_had_room);
}

void require_of_gpu(cudaError_t status, const std::string& otherwise) {
    if (status == cudaSuccess) return;
    finish(report_cannot_run, otherwise + ": " + cudaGetErrorString(status), skipped_status);
}

// None of the student's code has run yet, so whatever fails here lies with the GPU.
void try_gpu() {
    require_of_gpu(cudaFree(nullptr), "CUDA cannot start");
    const char* need = std::getenv(needed_bytes_variable);
    if (need == nullptr) return;
    needed_bytes = std::strtoull(need, nullptr, 10);

    if (std::getenv(needs_managed_variable) != nullptr) {
        const cudaError_t status = try_allocating(1, true);
        if (status == cudaErrorNotSupported)
            skip("it has no managed memory, which is the default on a virtual GPU");
        require_of_gpu(status, "The GPU gives no managed memory");
    }
    require_of_gpu(try_allocating(needed_bytes),
                   printed("The GPU has no room for the %.1f MiB that this check needs",
                           static_cast<double>(needed_bytes) / (1 << 20)));
    if (takes_page_faults()) note_fact(fact_takes_faults);
    std::atexit(note_final_facts);
}

}  // namespace

// Only the simulator's trace is graded, so a GPU build needs no NVTX.
void begin_observation() {
#ifdef __CUDASIM__
    const trial& chosen = trials[trial_index];
    nvtxMarkA(opening_mark);
    std::string name = printed(range_format, trial_index, chosen.size, chosen.rounds);
    if (chosen.about != nullptr) name = name + ": " + chosen.about;
    nvtxRangePushA(name.c_str());
    start_tracking_host_heap(trial_index);
#endif
}

void end_observation() {
#ifdef __CUDASIM__
    stop_tracking_host_heap();
    nvtxRangePop();
#endif
}

void start_clock() {
#ifdef __CUDASIM__
    nvtxMarkA(trace::clock_starts);
#endif
}

void stop_clock() {
#ifdef __CUDASIM__
    nvtxMarkA(trace::clock_stops);
#endif
}

void expect_equal(const char* name, const float* found, const std::vector<float>& expected) {
    compare(name, found, expected);
}

void expect_equal(const char* name, const int* found, const std::vector<int>& expected) {
    compare(name, found, expected);
}

void expect_equal(const char* name, double found, double expected) {
    if (found != expected) fail(printed("%s is wrong", name) + difference(found, expected));
}

void expect(bool holds, const char* otherwise) {
    if (!holds) fail(otherwise);
}

void keep_picture(const std::string& svg) {
    write_report(svg, picture_suffix);
}

void skip(const char* reason) {
    finish(report_skipped, reason, skipped_status);
}

void skip_without_concurrent_access() {
    if (!takes_page_faults()) skip("this GPU cannot take page faults");
}

}  // namespace driver

int main() {
    using namespace driver;
    // An endless loop that prints, or that grows the trace, must not fill the disk.
    const rlimit limit = {max_file_bytes, max_file_bytes};
    if (std::getenv(report_variable) != nullptr) setrlimit(RLIMIT_FSIZE, &limit);

    try_gpu();
    for (const trial& each : trials) {
        write_report(report_running + trial_text() + "\n");
        run(each);
        ++trial_index;
        if (std::getenv(first_trial_variable) != nullptr) break;
    }
    finish(report_right, printed("every value matches, in %d trials", trial_index), EXIT_SUCCESS);
}
