// A fill of rows or slices sets just its box.

#include "../require.cuh"

constexpr size_t width = 10;
constexpr size_t height = 4;
constexpr size_t depth = 3;

void require_box(cudaPitchedPtr array, cudaExtent box, char inside, char outside) {
    OK(cudaDeviceSynchronize());
    char bytes[depth][height][width];
    OK(cudaMemcpy2D(bytes, width, array.ptr, array.pitch, width, height * depth,
                    cudaMemcpyDeviceToHost));
    for (size_t z = 0; z < depth; ++z) {
        for (size_t y = 0; y < height; ++y) {
            for (size_t x = 0; x < width; ++x) {
                const bool is_inside = x < box.width && y < box.height && z < box.depth;
                REQUIRE(bytes[z][y][x] == (is_inside ? inside : outside));
            }
        }
    }
}

int main() {
    const cudaExtent whole = make_cudaExtent(width, height, depth);
    cudaPitchedPtr array;
    cudaStream_t stream;
    OK(cudaMalloc3D(&array, whole));
    OK(cudaStreamCreate(&stream));

    OK(cudaMemset3D(array, 1, whole));
    OK(cudaMemset2DAsync(array.ptr, array.pitch, 2, 5, 2, stream));
    require_box(array, make_cudaExtent(5, 2, 1), 2, 1);

    OK(cudaMemset3DAsync(array, 3, make_cudaExtent(7, 3, 2), stream));
    require_box(array, make_cudaExtent(7, 3, 2), 3, 1);

    REQUIRE(cudaMemset3D(array, 0, make_cudaExtent(width, height + 1, 2)) == cudaErrorInvalidValue);
    REQUIRE(cudaMemset3D(array, 0, make_cudaExtent(width, height, 99)) == cudaErrorInvalidValue);
}
