// The ways in which host threads synchronise, but for atomics, which come to host_access.cpp.
//
// These take the place of the C library's functions, and call them. Wrapping them at link time
// would miss the calls that libstdc++ makes for std::thread and std::condition_variable.

#include <dlfcn.h>

#include "simulator/executor/kernel.hpp"
#include "simulator/machine/host_threads.hpp"

namespace {

namespace threads = sim::host_threads;

// Each takes at most four pointers or integers, which are passed alike, so one type serves all.
using word = std::uintptr_t;
using c_function = int (*)(word, word, word, word);

c_function find_in_library(std::atomic<c_function>& found, const char* name) {
    if (found == nullptr) {
        // Condition variables have an older version too, which dlsym may prefer.
        void* current = dlvsym(RTLD_NEXT, name, "GLIBC_2.3.2");
        found = reinterpret_cast<c_function>(current != nullptr ? current : dlsym(RTLD_NEXT, name));
    }
    return found;
}

bool is_watched() {
    return threads::are_told_apart && sim::current_mode == sim::mode::host;
}

// --- What a call means, given its first two arguments ---

template <typename Call>
int locks(word object, word /*unused*/, Call call) {
    const int error = call();
    if (is_watched()) threads::acquire(object);
    return error;
}

template <typename Call>
int unlocks(word object, word /*unused*/, Call call) {
    if (is_watched()) threads::release(object);
    return call();
}

template <typename Call>
int meets(word barrier, word /*unused*/, Call call) {
    return locks(barrier, 0, [&] { return unlocks(barrier, 0, call); });
}

template <typename Call>
int waits(word condition, word mutex, Call call) {
    return locks(condition, 0, [&] { return meets(mutex, 0, call); });
}

template <typename Call>
int joins(word thread, word /*result*/, Call call) {
    const int error = call();
    if (error == 0 && is_watched()) threads::note_joined(thread);
    return error;
}

struct thread_task {
    void* (*routine)(void*);
    void* argument;
};

// Whoever joins a thread must get the time of all that it did, even if it ends by pthread_exit.
void* run_thread(void* given) {
    struct at_end {
        ~at_end() { threads::note_return(); }
    } const noted;
    const thread_task task = *static_cast<thread_task*>(given);
    {
        const sim::mode_scope unwatched(sim::mode::simulator);
        delete static_cast<thread_task*>(given);
    }
    return task.routine(task.argument);
}

// Other threads go on as soon as the routine returns, so it has to release the flag itself.
constinit thread_local word once_flag = 0;
constinit thread_local word once_routine = 0;

void run_once_routine() {
    const word flag = once_flag;
    reinterpret_cast<void (*)()>(once_routine)();
    if (is_watched()) threads::release(flag);
}

}  // namespace

#define CUDASIM_REPLACE(name, meaning)                                                      \
    int replaced_##name(word, word, word, word) asm(#name);                                 \
    int replaced_##name(word a, word b, word c, word d) {                                   \
        static constinit std::atomic<c_function> original = nullptr;                        \
        return meaning(a, b, [&] { return find_in_library(original, #name)(a, b, c, d); }); \
    }

int replaced_pthread_create(word, word, word, word) asm("pthread_create");
int replaced_pthread_create(word made, word attributes, word routine, word argument) {
    static constinit std::atomic<c_function> original = nullptr;
    return threads::start(reinterpret_cast<const pthread_t*>(made), [&] {
        auto* const task = new thread_task{reinterpret_cast<void* (*)(void*)>(routine),
                                           reinterpret_cast<void*>(argument)};
        const int error = find_in_library(original, "pthread_create")(
            made, attributes, reinterpret_cast<word>(run_thread), sim::address_of(task));
        if (error != 0) delete task;
        return error;
    });
}

CUDASIM_REPLACE(pthread_join, joins)
CUDASIM_REPLACE(pthread_tryjoin_np, joins)
CUDASIM_REPLACE(pthread_timedjoin_np, joins)
CUDASIM_REPLACE(pthread_clockjoin_np, joins)

CUDASIM_REPLACE(pthread_mutex_lock, locks)
CUDASIM_REPLACE(pthread_mutex_trylock, locks)
CUDASIM_REPLACE(pthread_mutex_timedlock, locks)
CUDASIM_REPLACE(pthread_mutex_clocklock, locks)
CUDASIM_REPLACE(pthread_mutex_unlock, unlocks)

CUDASIM_REPLACE(pthread_rwlock_rdlock, locks)
CUDASIM_REPLACE(pthread_rwlock_tryrdlock, locks)
CUDASIM_REPLACE(pthread_rwlock_timedrdlock, locks)
CUDASIM_REPLACE(pthread_rwlock_clockrdlock, locks)
CUDASIM_REPLACE(pthread_rwlock_wrlock, locks)
CUDASIM_REPLACE(pthread_rwlock_trywrlock, locks)
CUDASIM_REPLACE(pthread_rwlock_timedwrlock, locks)
CUDASIM_REPLACE(pthread_rwlock_clockwrlock, locks)
CUDASIM_REPLACE(pthread_rwlock_unlock, unlocks)

CUDASIM_REPLACE(pthread_spin_lock, locks)
CUDASIM_REPLACE(pthread_spin_trylock, locks)
CUDASIM_REPLACE(pthread_spin_unlock, unlocks)

CUDASIM_REPLACE(pthread_cond_wait, waits)
CUDASIM_REPLACE(pthread_cond_timedwait, waits)
CUDASIM_REPLACE(pthread_cond_clockwait, waits)
CUDASIM_REPLACE(pthread_cond_signal, unlocks)
CUDASIM_REPLACE(pthread_cond_broadcast, unlocks)

CUDASIM_REPLACE(pthread_barrier_wait, meets)

CUDASIM_REPLACE(sem_wait, locks)
CUDASIM_REPLACE(sem_trywait, locks)
CUDASIM_REPLACE(sem_timedwait, locks)
CUDASIM_REPLACE(sem_clockwait, locks)
CUDASIM_REPLACE(sem_getvalue, locks)
CUDASIM_REPLACE(sem_post, unlocks)

extern "C" {

// --- Only the program's own calls of these matter, so the linker wraps them ---

int __real_pthread_once(word flag, void (*routine)());
int __real___cxa_guard_acquire(word guard);
void __real___cxa_guard_release(word guard);
int __real_pipe2(int* ends, int flags);

int __wrap_pthread_once(word flag, word routine) {
    once_flag = flag;
    once_routine = routine;
    return locks(flag, 0, [&] { return __real_pthread_once(flag, run_once_routine); });
}

// A static variable is initialised by one thread for all.
int __wrap___cxa_guard_acquire(word guard) {
    if (sim::current_mode == sim::mode::device) sim::running.is_repeatable = false;
    return locks(guard, 0, [&] { return __real___cxa_guard_acquire(guard); });
}

void __wrap___cxa_guard_release(word guard) {
    if (is_watched()) threads::release(guard);
    __real___cxa_guard_release(guard);
}

// The simulator imports this one too, so may_synchronise_unseen cannot go by that.
int __wrap_pipe2(int* ends, int flags) {
    if (sim::current_mode == sim::mode::host) threads::stop_telling_apart();
    return __real_pipe2(ends, flags);
}

}  // extern "C"
