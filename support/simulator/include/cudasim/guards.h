// What simcc adds to device code, for mistakes that loads and stores alone do not show.
#pragma once

#include <stddef.h>

#include <type_traits>

#include "device_calls.h"

namespace cudasim {

// A kernel that is stopped leaves its guards standing, so each launch disowns the earlier ones.
void renew_guards() noexcept;

// --- An index into a local array: `a[i][j]` becomes `bounded<2>("a", a)[i][j]` ---

// The runtime gets the array's distance from this. If it got the address, the compiler would have
// every access to the array watched.
extern const char origin[];

// Returns unless the array is on the stack of a kernel's thread.
__attribute__((cold)) void check_index(const char* name, ptrdiff_t distance, size_t size_bytes,
                                       ptrdiff_t offset_bytes, size_t element_bytes) noexcept;

// Only the whole array has bounds, so an index may run on from one row into the next.
template <typename Whole, typename Part = Whole>
struct bounded_array {
    const char* name;
    Whole& whole;
    Part& part;
    ptrdiff_t part_offset_bytes;

    CUDASIM_INLINE constexpr decltype(auto) operator[](ptrdiff_t index) const noexcept {
        using element = std::remove_extent_t<Part>;
        const size_t offset_bytes = part_offset_bytes + index * sizeof(element);
        if constexpr (std::is_array_v<element>) {
            return bounded_array<Whole, element>{name, whole, part[index], ptrdiff_t(offset_bytes)};
        } else {
            if (offset_bytes >= sizeof(Whole)) {
                check_index(name, (const char*)&whole - origin, sizeof(Whole), offset_bytes,
                            sizeof(element));
            }
            return part[index];
        }
    }
    template <typename Real, typename = std::enable_if_t<std::is_floating_point_v<Real>>>
    void operator[](Real index_must_be_an_integer) const = delete;
};

template <typename T, typename = void>
constexpr bool is_std_array = false;
template <typename T>
constexpr bool is_std_array<T, std::void_t<decltype(T::_M_elems)>> = true;

// The rewriter goes by names, so this is given pointers and containers too, and hands them back.
// An array of one element may be the start of a longer one, at the end of a struct.
template <size_t index_count, typename T>
CUDASIM_INLINE constexpr decltype(auto) bounded(const char* name, T&& array) noexcept {
    using plain = std::remove_reference_t<T>;
    if constexpr (std::is_array_v<plain>) {
        if constexpr (std::is_lvalue_reference_v<T> && std::extent_v < plain >> 1 &&
                      std::rank_v<plain> <= index_count) {
            return bounded_array<plain>{name, array, array, 0};
        } else {
            return static_cast<T&&>(array);
        }
    } else if constexpr (std::is_lvalue_reference_v<T> && is_std_array<plain>) {
        if constexpr (std::rank_v<decltype(plain::_M_elems)> == 1 &&
                      sizeof(plain) > sizeof(array[0])) {
            return bounded<1>(name, array._M_elems);
        } else {
            return array;
        }
    } else {
        return static_cast<T&&>(array);
    }
}

// --- A local array that is also used through pointers ---

constexpr size_t fence_bytes = 96;

// Marks that many bytes on each side of `values`, so that an access to them is recognised.
void raise_fences(void* values, size_t size_bytes, const void* initial, const char* name) noexcept;
void lower_fences(void* values, size_t size_bytes) noexcept;

// Takes the place of the array that it is given, which the optimiser then drops.
template <typename Array, size_t alignment, bool has_initialiser,
          bool can_move = std::is_trivially_copyable_v<Array> && sizeof(Array) <= (32 << 10)>
class fenced {
public:
    CUDASIM_INLINE fenced(Array& declared, const char* name) noexcept {
        constexpr bool is_set = has_initialiser || !std::is_trivially_constructible_v<Array>;
        raise_fences(bytes_ + offset_bytes, sizeof(Array), is_set ? (void*)&declared : nullptr,
                     name);
    }
    fenced(const fenced&) = delete;
    CUDASIM_INLINE ~fenced() { lower_fences(bytes_ + offset_bytes, sizeof(Array)); }

    CUDASIM_INLINE Array& values() noexcept { return *(Array*)(bytes_ + offset_bytes); }

private:
    static constexpr size_t offset_bytes = (fence_bytes + alignment - 1) / alignment * alignment;
    alignas(16) alignas(alignment) char bytes_[offset_bytes + sizeof(Array) + 3 + fence_bytes];
};

template <typename Array, size_t alignment, bool has_initialiser>
class fenced<Array, alignment, has_initialiser, false> {
public:
    CUDASIM_INLINE fenced(Array& declared, const char* /*name*/) noexcept : values_(declared) {}
    CUDASIM_INLINE Array& values() noexcept { return values_; }

private:
    Array& values_;
};

// --- A recursive call: `f(x)` becomes `nest<false>("f", 16, [&] { return f(x); })` ---

// Lasts as long as the call, and adds up what a GPU's stack would hold at least.
struct nested_call {
    nested_call(const char* name, size_t frame_bytes, const void* call) noexcept;
    nested_call(const nested_call&) = delete;
    ~nested_call();

    const void* call;  // which of the program's calls this is
    const nested_call* outer;
    size_t depth;
    size_t total_bytes;
};

// A call that only `accumulates`, as in `return n + f(n - 1)`, is a loop if the sum is of integers.
template <bool accumulates, typename Call>
CUDASIM_INLINE decltype(auto) nest(const char* name, size_t frame_bytes, Call call) {
    if constexpr (accumulates && std::is_integral_v<decltype(call())>) {
        return call();
    } else {
        static const char identity = 0;
        const nested_call frame(name, frame_bytes, &identity);
        return call();
    }
}

// --- The start of a function that may be called through a pointer ---

// `table_pointer` is null unless the object has one. `caller` is the function's return address.
void check_virtual_call(const char* name, const void* table_pointer, const void* caller) noexcept;

template <typename T>
CUDASIM_INLINE const void* table_pointer_of(T* object) noexcept {
    return std::is_polymorphic_v<T> ? (const void*)object : nullptr;
}

// For a function whose address the program takes on one side only, at `place`.
void check_pointer_call(const char* name, bool is_taken_on_device, const char* place,
                        const void* caller) noexcept;

// --- A host function that a __host__ __device__ one calls, of which nvcc only warns ---

void require_host(const char* name) noexcept;

}  // namespace cudasim
