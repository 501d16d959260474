// For the headers that a .c file may include too.
#pragma once

#ifdef __cplusplus
#define CUDASIM_BEGIN_C extern "C" {
#define CUDASIM_END_C }
#define CUDASIM_OR(value) = value  // a default argument
#define CUDASIM_CONSTEXPR constexpr
#define CUDASIM_MAKE(type, ...) \
    { __VA_ARGS__ }

extern "C++" namespace cudasim {
    void name_next_allocation(const char* name);  // simcc passes it on from the source
}
#else
#define CUDASIM_BEGIN_C
#define CUDASIM_END_C
#define CUDASIM_OR(value)
#define CUDASIM_CONSTEXPR static inline
#define CUDASIM_MAKE(type, ...) \
    (type) {                    \
        __VA_ARGS__             \
    }
#endif
