// Memory that is set in ways that are easy to miss, and unset bytes that are only copied.
// build with: -O0

#include <thread>

#include "../cases.cuh"

struct padded {
    char tag;
    double value;
    short kind;
};

template <typename Piece>
__global__ void copy_in_pieces(const void* from, void* to) {
    static_cast<Piece*>(to)[threadIdx.x] = static_cast<const Piece*>(from)[threadIdx.x];
}

template <typename Piece>
void copy_padding() {
    padded* from = unset<padded>(8, true);
    padded* to = unset<padded>(8, true);
    for (int i = 0; i < 8; ++i) {
        from[i].tag = 'a';
        from[i].value = i;
        from[i].kind = 2;
    }
    copy_in_pieces<Piece><<<1, 8 * sizeof(padded) / sizeof(Piece)>>>(from, to);
    wait_for_gpu();
    const padded last = from[7];
    REQUIRE(to[7].value == last.value);
}

CASE(padding) {
    copy_padding<padded>();
    copy_padding<int>();
    copy_padding<char>();
}

CASE(set_by_a_library) {
    int* values = unset<int>(2, true);
    // NOLINTNEXTLINE(bugprone-unchecked-string-to-number-conversion): it is what is tested
    REQUIRE(sscanf("0 4", "%d %d", values, values + 1) == 2);
    REQUIRE(values[0] + values[1] == 4);
}

CASE(set_by_two_threads) {
    char* bytes = unset<char>(1 << 16, true);
    const auto clear_from = [&](int first) {
        for (int i = first; i < 1 << 16; i += 2) bytes[i] = 0;
    };
    std::thread other(clear_from, 1);
    clear_from(0);
    other.join();
    for (int i = 0; i < 1 << 16; ++i) REQUIRE(bytes[i] == 0);
}

__global__ void set_first(int* values) {
    atomicExch(&values[0], 0);
    values[1] = values[0];
}

CASE(list_with_room_to_spare) {
    int* list = unset<int>(4096, true);
    set_first<<<1, 1>>>(list);
    static int copied[4096];
    OK(cudaMemcpy(copied, list, sizeof copied, cudaMemcpyDeviceToHost));
    OK(cudaMemcpy(copied + 2048, list + 2048, sizeof(int), cudaMemcpyDeviceToHost));
    REQUIRE(copied[1] == 0);
}
