#pragma once

// Marks a function whose loops the compiler should vectorise. `flatten` inlines all that it calls,
// since a call would prevent that. On x86 it is compiled twice, and a processor that has AVX2 runs
// the version with the wider vectors. Both give the same bits.
//
// If it may throw, call it only from other files: within its own, g++ assumes that it never does.
#if defined(__x86_64__) && !defined(__clang__)
#define VECTORISED [[gnu::flatten, gnu::target_clones("avx2", "default")]]
#else
#define VECTORISED [[gnu::flatten]]
#endif
