// A base class puts objects and object arrays in managed memory; a kernel takes one by reference.

#include <cstdio>
#include <new>

#include "../require.cuh"

struct InManaged {
    static void* operator new(size_t bytes) {
        void* p = nullptr;
        if (cudaMallocManaged(&p, bytes) != cudaSuccess) throw std::bad_alloc();
        return p;
    }
    static void* operator new[](size_t bytes) { return operator new(bytes); }
    static void operator delete(void* p) { cudaFree(p); }
    static void operator delete[](void* p) { cudaFree(p); }
};

struct Cell : InManaged {
    int value = 10;
};

struct Row : InManaged {
    Cell* cells;
    explicit Row(int n) : cells(new Cell[n]) {}
    Row(const Row&) = delete;
    ~Row() { delete[] cells; }
    __host__ __device__ int& at(int i) { return cells[i].value; }
};

__global__ void offset(Row& row) {
    row.at(threadIdx.x) += threadIdx.x;
}

int main() {
    Row* row = new Row(48);
    offset<<<1, 48>>>(*row);
    OK(cudaDeviceSynchronize());
    for (int i = 0; i < 48; ++i) REQUIRE(row->at(i) == 10 + i);
    delete row;
    OK(cudaGetLastError());
    return 0;
}
