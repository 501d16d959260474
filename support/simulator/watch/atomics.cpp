// CUDA's atomic functions, and the hooks that the compiler puts in place of C++'s.
// Both must be really atomic, since host threads run beside a kernel.

#include <cudasim/device_calls.h>

#include <atomic>

#include "simulator/executor/arithmetic.hpp"
#include "simulator/executor/block.hpp"
#include "simulator/executor/checks.hpp"
#include "simulator/watch/watch.hpp"

namespace {

using cudasim::atomic_operation;
using sim::access_kind;

using sim::manner;

bool is_in_kernel() {
    return sim::current_mode == sim::mode::device;
}

void after_kernel_atomic(const sim::access& made, manner how, bool has_changed, bool may_be_wait) {
    if (sim::stacks::contains(made.address)) return;
    {
        const sim::mode_scope unwatched(sim::mode::simulator);
        sim::running.checks->has_tickets |= has_changed;
        sim::running.checks->races.check_atomic(made, how, has_changed);
    }
    sim::running_block->poll(may_be_wait ? made.address : 0, has_changed);
}

// Every thread reads the guard of each static variable, and so of each __shared__ one.
bool is_static_guard(std::uintptr_t address) {
    static constinit std::array<std::uintptr_t, 64> known = {};
    std::uintptr_t& slot = known[address / 8 % known.size()];
    if (slot != address && sim::is_in_program(address) && !sim::address_space::find(address))
        slot = address;
    return slot == address && address != 0;
}

template <typename T>
T load(const T* address, const void* code) {
    if (sizeof(T) == sim::static_guard_bytes && is_in_kernel() &&
        is_static_guard(sim::address_of(address)))
        return __atomic_load_n(address, __ATOMIC_SEQ_CST);
    const sim::access made = {sim::address_of(address), sizeof(T), access_kind::atomic_read, code};
    sim::watch(made);
    const T value = __atomic_load_n(address, __ATOMIC_SEQ_CST);
    if (is_in_kernel()) after_kernel_atomic(made, manner::swap, false, true);
    return value;
}

struct update_request {
    access_kind kind;
    manner how;
    const void* code;
    bool releases = false;  // it is a fence too
    bool may_be_wait = true;
};

sim::update update_of(manner how, bool adds_one) {
    if (how == manner::float_sum) return sim::update::floating;
    if (how == manner::swap) return sim::update::swap;
    return how == manner::integer_sum && adds_one ? sim::update::increment : sim::update::integer;
}

// Stores change(old) and returns old.
template <typename T, typename Change>
T update(T* address, const update_request& asked, Change change) {
    const sim::access made = {sim::address_of(address), sizeof(T), asked.kind, asked.code};
    if (asked.releases && is_in_kernel()) cudasim::fence(true);
    sim::watch(made);
    const std::atomic_ref<T> shared(*address);
    T old = shared.load();
    T next = change(old);
    while (!shared.compare_exchange_weak(old, next)) next = change(old);
    if (!is_in_kernel()) return old;
    sim::running.meter->count_atomic(made, update_of(asked.how, next > old && next - 1 == old));
    after_kernel_atomic(made, asked.how, next != old, asked.may_be_wait);
    return old;
}

template <typename T>
manner manner_of(atomic_operation operation) {
    switch (operation) {
        case atomic_operation::add:
        case atomic_operation::subtract:
        case atomic_operation::increment:
        case atomic_operation::decrement:
            return std::is_floating_point_v<T> ? manner::float_sum : manner::integer_sum;
        case atomic_operation::exchange:
        case atomic_operation::compare_and_swap:
            return manner::swap;
        default:
            return manner::merge;
    }
}

bool is_release(int order) {
    return order >= __ATOMIC_RELEASE;
}

template <typename T>
bool compare_exchange(T* address, T* expected, T value, int order, const void* code) {
    const T wanted = *expected;
    *expected = update(address, {access_kind::atomic_update, manner::swap, code, is_release(order)},
                       [&](T old) { return old == wanted ? value : old; });
    return *expected == wanted;
}

}  // namespace

template <typename T>
T cudasim::atomic(atomic_operation operation, T* address, T value, T expected) noexcept {
    // An exchange is how a kernel stores atomically, so it may meet memory that is not set yet.
    const bool is_store = operation == atomic_operation::exchange;
    const bool is_bound = operation == atomic_operation::min || operation == atomic_operation::max;
    // Adding zero to a sum of floats is no wait either.
    const bool may_be_wait = !is_bound && !std::is_floating_point_v<T>;
    return update(address,
                  {is_store ? access_kind::atomic_write : access_kind::atomic_update,
                   manner_of<T>(operation), CUDASIM_CALLER, false, may_be_wait},
                  [&](T old) { return sim::combine(operation, old, value, expected); });
}

// NOLINTBEGIN(bugprone-macro-parentheses): a type cannot be put in parentheses.

#define CUDASIM_ATOMIC(T) template T cudasim::atomic(atomic_operation, T*, T, T) noexcept;
CUDASIM_ATOMIC(unsigned short)
CUDASIM_ATOMIC(int)
CUDASIM_ATOMIC(unsigned)
CUDASIM_ATOMIC(long long)
CUDASIM_ATOMIC(unsigned long long)
CUDASIM_ATOMIC(float)
CUDASIM_ATOMIC(double)

#define CUDASIM_UPDATE_HOOK(bits, T, name, how, result)                                            \
    T __tsan_atomic##bits##_##name(T* address, T value, int order) {                               \
        return update(                                                                             \
            address, {access_kind::atomic_update, manner::how, CUDASIM_CALLER, is_release(order)}, \
            [&]([[maybe_unused]] T old) { return T(result); });                                    \
    }

#define CUDASIM_COMPARE_HOOK(bits, T, name)                                               \
    bool __tsan_atomic##bits##_##name(T* address, T* expected, T value, int order, int) { \
        return compare_exchange(address, expected, value, order, CUDASIM_CALLER);         \
    }

#define CUDASIM_ATOMIC_HOOKS(bits, T)                                                        \
    T __tsan_atomic##bits##_load(const T* address, int) {                                    \
        return load(address, CUDASIM_CALLER);                                                \
    }                                                                                        \
    void __tsan_atomic##bits##_store(T* address, T value, int order) {                       \
        update(address,                                                                      \
               {access_kind::atomic_write, manner::swap, CUDASIM_CALLER, is_release(order)}, \
               [&](T) { return value; });                                                    \
    }                                                                                        \
    CUDASIM_UPDATE_HOOK(bits, T, exchange, swap, value)                                      \
    CUDASIM_UPDATE_HOOK(bits, T, fetch_add, integer_sum, old + value)                        \
    CUDASIM_UPDATE_HOOK(bits, T, fetch_sub, integer_sum, old - value)                        \
    CUDASIM_UPDATE_HOOK(bits, T, fetch_and, merge, (old & value))                            \
    CUDASIM_UPDATE_HOOK(bits, T, fetch_or, merge, old | value)                               \
    CUDASIM_UPDATE_HOOK(bits, T, fetch_xor, merge, old ^ value)                              \
    CUDASIM_UPDATE_HOOK(bits, T, fetch_nand, merge, ~(old & value))                          \
    CUDASIM_COMPARE_HOOK(bits, T, compare_exchange_strong)                                   \
    CUDASIM_COMPARE_HOOK(bits, T, compare_exchange_weak)

extern "C" {

CUDASIM_ATOMIC_HOOKS(8, std::uint8_t)
CUDASIM_ATOMIC_HOOKS(16, std::uint16_t)
CUDASIM_ATOMIC_HOOKS(32, std::uint32_t)
CUDASIM_ATOMIC_HOOKS(64, std::uint64_t)

// NOLINTEND(bugprone-macro-parentheses)

void __tsan_atomic_thread_fence(int /*order*/) {
    std::atomic_thread_fence(std::memory_order_seq_cst);
    if (is_in_kernel()) cudasim::fence(true);
}

void __tsan_atomic_signal_fence(int /*order*/) {}

}  // extern "C"
