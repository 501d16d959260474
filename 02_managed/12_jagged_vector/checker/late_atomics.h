// The simulator runs a thread until it has to wait, so no other ever comes between its look at a
// size and its claim. On a GPU the whole warp does. Here, every atomicAdd lets the others go first.
#pragma once

#ifdef __CUDASIM__
template <class T, class U>
__device__ T late_atomic_add(T* address, U value) {
    __nanosleep(0);
    return atomicAdd(address, value);
}

#define atomicAdd late_atomic_add
#endif
