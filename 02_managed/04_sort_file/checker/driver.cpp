#include <algorithm>

#include "workbook/driver/driver.hpp"

int* sort_file(std::FILE* file, int count);

namespace {

const void* first_destination = nullptr;

}  // namespace

#ifdef __CUDASIM__
// A buffer in ordinary host memory leaves nothing in the trace, so note where the file is read to.
extern "C" std::size_t fread(void* to, std::size_t size_bytes, std::size_t count, std::FILE* file) {
    if (first_destination == nullptr) first_destination = to;
    return (fread_unlocked)(to, size_bytes, count, file);
}
#endif

const std::vector<driver::trial> driver::trials = {{32'765}, {1}, {2}, {1025}};

void driver::run(trial chosen) {
    std::vector<int> expected = random_ints(chosen.size, 20'000);
    for (int& key : expected) key -= 10'000;
    std::FILE* file = std::tmpfile();
    if (file == nullptr ||
        std::fwrite(expected.data(), sizeof(int), expected.size(), file) != expected.size()) {
        skip("there is no room for a temporary file");
    }
    std::fseek(file, 0, SEEK_SET);
    std::sort(expected.begin(), expected.end());

    first_destination = nullptr;
    observe([&] {
        int* keys = sort_file(file, chosen.size);
        expect_equal("keys", keys, expected);
        expect(first_destination == nullptr || first_destination == keys,
               "the keys are sorted, but fread put them in a buffer that you do not return\n"
               "It can write straight into managed memory.");
        check(cudaFree(keys));
    });
    std::fclose(file);
}
