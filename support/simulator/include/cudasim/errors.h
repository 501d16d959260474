// The error codes that the simulator can return, or that course code compares against.
#pragma once

// X(name, value, description)
#define CUDASIM_ERRORS(X)                                                                        \
    X(cudaSuccess, 0, "no error")                                                                \
    X(cudaErrorInvalidValue, 1, "invalid argument")                                              \
    X(cudaErrorMemoryAllocation, 2, "out of memory")                                             \
    X(cudaErrorInitializationError, 3, "initialization error")                                   \
    X(cudaErrorCudartUnloading, 4, "the runtime is shutting down")                               \
    X(cudaErrorInvalidConfiguration, 9, "invalid configuration argument")                        \
    X(cudaErrorInvalidPitchValue, 12, "invalid pitch argument")                                  \
    X(cudaErrorInvalidSymbol, 13, "invalid device symbol")                                       \
    X(cudaErrorInvalidHostPointer, 16, "invalid host pointer")                                   \
    X(cudaErrorInvalidDevicePointer, 17, "invalid device pointer")                               \
    X(cudaErrorInvalidChannelDescriptor, 20, "invalid channel descriptor")                       \
    X(cudaErrorInvalidMemcpyDirection, 21, "invalid direction for a copy")                       \
    X(cudaErrorInvalidFilterSetting, 26, "linear filtering needs floating-point texels")         \
    X(cudaErrorInvalidNormSetting, 27, "these texels cannot be read as normalized floats")       \
    X(cudaErrorStubLibrary, 34, "the driver is a stub")                                          \
    X(cudaErrorInsufficientDriver, 35, "the driver is missing or older than the runtime")        \
    X(cudaErrorDevicesUnavailable, 46, "every device is busy or unavailable")                    \
    X(cudaErrorInvalidDeviceFunction, 98, "invalid device function")                             \
    X(cudaErrorNoDevice, 100, "no CUDA-capable device is detected")                              \
    X(cudaErrorInvalidDevice, 101, "invalid device ordinal")                                     \
    X(cudaErrorNoKernelImageForDevice, 209, "the kernel was not built for this device")          \
    X(cudaErrorUnsupportedLimit, 215, "this limit is not supported")                             \
    X(cudaErrorPeerAccessUnsupported, 217, "these devices cannot be peers")                      \
    X(cudaErrorUnsupportedPtxVersion, 222, "the PTX is newer than the driver")                   \
    X(cudaErrorInvalidResourceHandle, 400, "invalid resource handle")                            \
    X(cudaErrorIllegalState, 401, "the call is not possible in this state")                      \
    X(cudaErrorNotReady, 600, "device not ready")                                                \
    X(cudaErrorIllegalAddress, 700, "an illegal memory access was encountered")                  \
    X(cudaErrorLaunchOutOfResources, 701, "too many resources requested for launch")             \
    X(cudaErrorLaunchTimeout, 702, "the kernel ran for too long")                                \
    X(cudaErrorPeerAccessAlreadyEnabled, 704, "peer access is already enabled")                  \
    X(cudaErrorPeerAccessNotEnabled, 705, "peer access has not been enabled")                    \
    X(cudaErrorAssert, 710, "device-side assert triggered")                                      \
    X(cudaErrorHostMemoryAlreadyRegistered, 712, "the memory is already registered")             \
    X(cudaErrorHostMemoryNotRegistered, 713, "the memory is not registered")                     \
    X(cudaErrorMisalignedAddress, 716, "misaligned address")                                     \
    X(cudaErrorLaunchFailure, 719, "unspecified launch failure")                                 \
    X(cudaErrorNotPermitted, 800, "operation not permitted")                                     \
    X(cudaErrorNotSupported, 801, "operation not supported")                                     \
    X(cudaErrorSystemDriverMismatch, 803, "the driver and its kernel module do not match")       \
    X(cudaErrorStreamCaptureUnsupported, 900, "not permitted while a stream is being captured")  \
    X(cudaErrorStreamCaptureInvalidated, 901, "an earlier error spoiled the capture")            \
    X(cudaErrorStreamCaptureMerge, 902, "two separate captures would be merged")                 \
    X(cudaErrorStreamCaptureUnmatched, 903, "the capture began in another stream")               \
    X(cudaErrorStreamCaptureUnjoined, 904, "a forked stream has not rejoined the capture")       \
    X(cudaErrorStreamCaptureIsolation, 905, "captured work would wait for uncaptured work")      \
    X(cudaErrorStreamCaptureImplicit, 906, "the legacy stream would wait for a captured stream") \
    X(cudaErrorCapturedEvent, 907, "the event was last recorded in a captured stream")           \
    X(cudaErrorUnknown, 999, "unknown error")

#define CUDASIM_ENUMERATOR(name, value, description) name = (value),
enum cudaError { CUDASIM_ERRORS(CUDASIM_ENUMERATOR) };
#undef CUDASIM_ENUMERATOR

using cudaError_t = cudaError;
