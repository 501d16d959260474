#include "simulator/watch/local_arrays.hpp"

#include <cudasim/guards.h>

#include "simulator/executor/kernel.hpp"
#include "simulator/executor/stacks.hpp"

namespace sim {
namespace {

// At the outer end of each fence.
struct fence_post {
    std::uint64_t seal;
    std::uintptr_t values;
    std::uint64_t size_bytes;
    const char* name;
};

constexpr std::size_t marked_bytes = cudasim::fence_bytes - sizeof(fence_post);

std::uint64_t seal_for(std::uintptr_t post) {
    return (post + (std::uint64_t{guard_generation.load()} << 32)) * 0x9e3779b97f4a7c15;
}

template <typename T>
void store(std::uintptr_t address, const T& value) {
    std::memcpy(reinterpret_cast<void*>(address), &value, sizeof value);
}

[[noreturn]] void diagnose_overrun(const char* deed, std::uint64_t access_bytes,
                                   std::int64_t offset_bytes, const char* name,
                                   std::uint64_t size_bytes) {
    current_mode = mode::simulator;
    diagnose_in_kernel({"out_of_bounds",
                        current_device_site(),
                        {text(current_thread_name(), deed, bytes_text(access_bytes), " at offset ",
                              offset_bytes, " of `", name, "`."),
                         text("`", name, "` is a local array of ", bytes_text(size_bytes), ".")},
                        offset_bytes < 0
                            ? "check the index, which is negative here."
                            : "check the index against the length, or make the array longer."});
}

}  // namespace

void diagnose_if_fence(std::uintptr_t word, access made) {
    const mode_scope unwatched(mode::simulator);
    for (std::uintptr_t at = word - cudasim::fence_bytes; at <= word + marked_bytes; at += 4) {
        fence_post post = {};
        std::memcpy(&post, reinterpret_cast<const void*>(at), sizeof post);
        const std::uintptr_t first = at < post.values ? at + sizeof post : at - marked_bytes;
        if (post.seal != seal_for(at) || word - first >= marked_bytes) continue;
        diagnose_overrun(is_write(made.kind) ? " writes " : " reads ", made.size_bytes,
                         static_cast<std::int64_t>(made.address - post.values), post.name,
                         post.size_bytes);
    }
}

}  // namespace sim

using namespace sim;

const char cudasim::origin[1] = {};

void cudasim::check_index(const char* name, ptrdiff_t distance, size_t size_bytes,
                          ptrdiff_t offset_bytes, size_t element_bytes) noexcept {
    if (current_mode != mode::device || !stacks::contains(address_of(origin) + distance)) return;
    diagnose_overrun(" uses ", element_bytes, offset_bytes, name, size_bytes);
}

void cudasim::raise_fences(void* values, size_t size_bytes, const void* initial,
                           const char* name) noexcept {
    const mode_scope unwatched(mode::simulator);
    if (initial != nullptr) std::memcpy(values, initial, size_bytes);
    const std::uintptr_t first = address_of(values);
    const std::uintptr_t end = first + round_up(size_bytes, 4);
    for (const std::uintptr_t fence : {first - marked_bytes, end}) {
        for (std::size_t i = 0; i < marked_bytes; i += 4)
            store(fence + i, fence_word_for(fence + i));
    }
    for (const std::uintptr_t at : {first - fence_bytes, end + marked_bytes}) {
        store(at, fence_post{seal_for(at), first, size_bytes, name});
    }
}

void cudasim::lower_fences(void* values, size_t size_bytes) noexcept {
    const mode_scope unwatched(mode::simulator);
    store(address_of(values) - fence_bytes, std::array<char, fence_bytes>{});
    store(address_of(values) + round_up(size_bytes, 4), std::array<char, fence_bytes>{});
}
