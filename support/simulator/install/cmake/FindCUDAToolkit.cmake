# simcc has the headers and the libraries already, so these targets are empty.

foreach(library toolkit cudart cudart_static cuda_driver cublas cublas_static curand curand_static
        cusparse cusparse_static nvToolsExt nvtx3 nvrtc nvrtc_static)
    if(NOT TARGET CUDA::${library})
        add_library(CUDA::${library} INTERFACE IMPORTED)
    endif()
endforeach()

set(CUDAToolkit_FOUND TRUE)
set(CUDAToolkit_VERSION 13.0.0)
set(CUDAToolkit_VERSION_MAJOR 13)
set(CUDAToolkit_VERSION_MINOR 0)
set(CUDAToolkit_VERSION_PATCH 0)
set(CUDAToolkit_BIN_DIR "${SIMCC_HOME}/bin")
set(CUDAToolkit_INCLUDE_DIRS "${SIMCC_HOME}/include/simcc")
set(CUDAToolkit_LIBRARY_DIR "${SIMCC_HOME}/lib")
set(CUDAToolkit_NVCC_EXECUTABLE "${SIMCC_HOME}/bin/simcc")
