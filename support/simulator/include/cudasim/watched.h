// simcc includes this in every file. The compiler expands these built-ins, which std::copy and
// std::fill use, into code that reports no access, so they become calls that do.
#pragma once

extern "C" {
void* cudasim_memcpy(void* to, const void* from, __SIZE_TYPE__ size_bytes) noexcept;
void* cudasim_memmove(void* to, const void* from, __SIZE_TYPE__ size_bytes) noexcept;
void* cudasim_memset(void* to, int value, __SIZE_TYPE__ size_bytes) noexcept;
}

#define __builtin_memcpy cudasim_memcpy
#define __builtin_memmove cudasim_memmove
#define __builtin_memset cudasim_memset
