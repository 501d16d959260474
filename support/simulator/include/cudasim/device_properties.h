// What a program can ask about a device.
#pragma once

#include <stddef.h>

typedef struct cudaDeviceProp {
    char name[256];
    int major;
    int minor;
    int multiProcessorCount;
    int warpSize;
    int maxThreadsPerBlock;
    int maxThreadsDim[3];
    int maxGridSize[3];
    int maxThreadsPerMultiProcessor;
    int maxBlocksPerMultiProcessor;
    int regsPerBlock;
    int regsPerMultiprocessor;
    size_t totalGlobalMem;
    size_t totalConstMem;
    size_t sharedMemPerBlock;
    size_t sharedMemPerBlockOptin;
    size_t sharedMemPerMultiprocessor;
    size_t memPitch;
    size_t textureAlignment;
    int maxTexture1D;
    int maxTexture2D[2];
    int maxTexture3D[3];
    int memoryBusWidth;
    int l2CacheSize;
    int persistingL2CacheMaxSize;
    int accessPolicyMaxWindowSize;
    int ECCEnabled;
    int pciDomainID;
    int pciBusID;
    int pciDeviceID;
    int tccDriver;
    int isMultiGpuBoard;
    int integrated;
    int canMapHostMemory;
    int hostRegisterSupported;
    int canUseHostPointerForRegisteredMem;
    int concurrentKernels;
    int asyncEngineCount;
    int streamPrioritiesSupported;
    int computePreemptionSupported;
    int cooperativeLaunch;
    int memoryPoolsSupported;
    int unifiedAddressing;
    int managedMemory;
    int concurrentManagedAccess;
    int pageableMemoryAccess;
    int pageableMemoryAccessUsesHostPageTables;
    int directManagedMemAccessFromHost;
    int hostNativeAtomicSupported;

    // CUDA 13 removed these, but most courses were written before it.
    int clockRate;
    int memoryClockRate;
    int computeMode;
    int deviceOverlap;
    int kernelExecTimeoutEnabled;
} cudaDeviceProp;

typedef enum cudaComputeMode {
    cudaComputeModeDefault = 0,
    cudaComputeModeExclusive = 1,
    cudaComputeModeProhibited = 2,
    cudaComputeModeExclusiveProcess = 3,
} cudaComputeMode;

// X(attribute, value, the property that answers it)
#define CUDASIM_DEVICE_ATTRIBUTES(X)                                                       \
    X(MaxThreadsPerBlock, 1, maxThreadsPerBlock)                                           \
    X(MaxBlockDimX, 2, maxThreadsDim[0])                                                   \
    X(MaxBlockDimY, 3, maxThreadsDim[1])                                                   \
    X(MaxBlockDimZ, 4, maxThreadsDim[2])                                                   \
    X(MaxGridDimX, 5, maxGridSize[0])                                                      \
    X(MaxGridDimY, 6, maxGridSize[1])                                                      \
    X(MaxGridDimZ, 7, maxGridSize[2])                                                      \
    X(MaxSharedMemoryPerBlock, 8, sharedMemPerBlock)                                       \
    X(TotalConstantMemory, 9, totalConstMem)                                               \
    X(WarpSize, 10, warpSize)                                                              \
    X(MaxPitch, 11, memPitch)                                                              \
    X(MaxRegistersPerBlock, 12, regsPerBlock)                                              \
    X(ClockRate, 13, clockRate)                                                            \
    X(TextureAlignment, 14, textureAlignment)                                              \
    X(GpuOverlap, 15, deviceOverlap)                                                       \
    X(MultiProcessorCount, 16, multiProcessorCount)                                        \
    X(KernelExecTimeout, 17, kernelExecTimeoutEnabled)                                     \
    X(Integrated, 18, integrated)                                                          \
    X(CanMapHostMemory, 19, canMapHostMemory)                                              \
    X(ComputeMode, 20, computeMode)                                                        \
    X(MaxTexture1DWidth, 21, maxTexture1D)                                                 \
    X(MaxTexture2DWidth, 22, maxTexture2D[0])                                              \
    X(MaxTexture2DHeight, 23, maxTexture2D[1])                                             \
    X(MaxTexture3DWidth, 24, maxTexture3D[0])                                              \
    X(MaxTexture3DHeight, 25, maxTexture3D[1])                                             \
    X(MaxTexture3DDepth, 26, maxTexture3D[2])                                              \
    X(ConcurrentKernels, 31, concurrentKernels)                                            \
    X(EccEnabled, 32, ECCEnabled)                                                          \
    X(PciBusId, 33, pciBusID)                                                              \
    X(PciDeviceId, 34, pciDeviceID)                                                        \
    X(TccDriver, 35, tccDriver)                                                            \
    X(MemoryClockRate, 36, memoryClockRate)                                                \
    X(GlobalMemoryBusWidth, 37, memoryBusWidth)                                            \
    X(L2CacheSize, 38, l2CacheSize)                                                        \
    X(MaxThreadsPerMultiProcessor, 39, maxThreadsPerMultiProcessor)                        \
    X(AsyncEngineCount, 40, asyncEngineCount)                                              \
    X(UnifiedAddressing, 41, unifiedAddressing)                                            \
    X(PciDomainId, 50, pciDomainID)                                                        \
    X(ComputeCapabilityMajor, 75, major)                                                   \
    X(ComputeCapabilityMinor, 76, minor)                                                   \
    X(StreamPrioritiesSupported, 78, streamPrioritiesSupported)                            \
    X(MaxSharedMemoryPerMultiprocessor, 81, sharedMemPerMultiprocessor)                    \
    X(MaxRegistersPerMultiprocessor, 82, regsPerMultiprocessor)                            \
    X(ManagedMemory, 83, managedMemory)                                                    \
    X(IsMultiGpuBoard, 84, isMultiGpuBoard)                                                \
    X(HostNativeAtomicSupported, 86, hostNativeAtomicSupported)                            \
    X(PageableMemoryAccess, 88, pageableMemoryAccess)                                      \
    X(ConcurrentManagedAccess, 89, concurrentManagedAccess)                                \
    X(ComputePreemptionSupported, 90, computePreemptionSupported)                          \
    X(CanUseHostPointerForRegisteredMem, 91, canUseHostPointerForRegisteredMem)            \
    X(CooperativeLaunch, 95, cooperativeLaunch)                                            \
    X(MaxSharedMemoryPerBlockOptin, 97, sharedMemPerBlockOptin)                            \
    X(HostRegisterSupported, 99, hostRegisterSupported)                                    \
    X(PageableMemoryAccessUsesHostPageTables, 100, pageableMemoryAccessUsesHostPageTables) \
    X(DirectManagedMemAccessFromHost, 101, directManagedMemAccessFromHost)                 \
    X(MaxBlocksPerMultiprocessor, 106, maxBlocksPerMultiProcessor)                         \
    X(MaxPersistingL2CacheSize, 108, persistingL2CacheMaxSize)                             \
    X(MaxAccessPolicyWindowSize, 109, accessPolicyMaxWindowSize)                           \
    X(MemoryPoolsSupported, 115, memoryPoolsSupported)

#define CUDASIM_ENUMERATOR(attribute, value, property) cudaDevAttr##attribute = (value),
typedef enum cudaDeviceAttr { CUDASIM_DEVICE_ATTRIBUTES(CUDASIM_ENUMERATOR) } cudaDeviceAttr;
#undef CUDASIM_ENUMERATOR
