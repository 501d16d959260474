#include "simulator/executor/fibers.hpp"

#include <sys/mman.h>

#include <algorithm>

#include "simulator/executor/fiber_switch.hpp"
#include "simulator/machine/diagnosis.hpp"

namespace sim::fibers {
namespace {

namespace context = boost::context;

struct borrowed_stack {
    void deallocate(context::stack_context& /*stack*/) noexcept {}
};

void reserve_stacks() {
    void* memory = mmap(nullptr, stacks::total_bytes, PROT_READ | PROT_WRITE,
                        MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE | MAP_STACK, -1, 0);
    if (memory == MAP_FAILED) {
        give_up(text("no room to reserve ", stacks::total_bytes >> 20,
                     " MiB of addresses for stacks. Raise the limit that `ulimit -v` shows."));
    }
    madvise(memory, stacks::total_bytes, MADV_NOHUGEPAGE);  // only the tip of each is used
    stacks::base = static_cast<std::byte*>(memory);
}

}  // namespace

void create(unsigned number, void (*work)(void* owner), void* owner) {
    if (stacks::base == nullptr) reserve_stacks();
    std::byte* const slot = stacks::base + number * stacks::slot_bytes;
    static unsigned guarded_count = 0;
    if (number == guarded_count) {
        mprotect(slot, stacks::guard_bytes, PROT_NONE);
        ++guarded_count;
    }
    control& own = *new (&control_of(number)) control;
    context::stack_context stack;
    stack.sp = &own;
    stack.size = reinterpret_cast<std::byte*>(&own) - (slot + stacks::guard_bytes);
    own.handle =
        context::fiber(std::allocator_arg, context::preallocated(stack.sp, stack.size, stack),
                       borrowed_stack(), [work, owner](context::fiber&& caller) {
                           leaver->swap(caller);
                           work(owner);
                           return context::fiber();
                       });
}

const void*& innermost_call() {
    return control_of(running_number).innermost_call;
}

void*& innermost_launch() {
    return control_of(running_number).innermost_launch;
}

snapshot save(unsigned count) {
    snapshot saved;
    saved.reserve(count);
    for (unsigned number = 0; number < count; ++number)
        saved.emplace_back(control_of(number).tip, end_of(number));
    return saved;
}

void restore(const snapshot& saved) {
    for (unsigned number = 0; number < saved.size(); ++number) {
        std::ranges::copy_backward(saved[number], end_of(number));
    }
}

}  // namespace sim::fibers
