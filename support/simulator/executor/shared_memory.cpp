#include "simulator/executor/shared_memory.hpp"

#include <cstring>
#include <span>

namespace sim::shared_memory {
namespace {

constexpr unsigned char garbage_byte = 0xcd;

constexpr std::uint64_t dynamic_gap_bytes = 16 * page_bytes;
alignas(page_bytes) std::byte dynamic_bytes[max_shared_bytes + 2 * dynamic_gap_bytes];

// Every extern __shared__ array starts at the same place.
allocation& dynamic_array() {
    static allocation& memory =
        the_machine().heap.adopt({.kind = memory_kind::shared,
                                  .size_bytes = max_shared_bytes,
                                  .name = "extern __shared__",
                                  .address = address_of(cudasim::dynamic_shared_memory()),
                                  .gap_bytes = dynamic_gap_bytes});
    return memory;
}

struct in_use {
    std::vector<const allocation*> variables;  // by the launch
    std::vector<const page*> pages;            // by the block
    std::optional<mistake> unset_read;
};

// nvcc knows every variable that a kernel can reach. Here they are met one by one, as it runs.
void check_limit(const access& made) {
    std::uint64_t declared_bytes = 0;
    for (const allocation* each : the_only<in_use>().variables) declared_bytes += each->size_bytes;
    const std::uint64_t total_bytes = declared_bytes + running.launch->shared_bytes;
    const bool nvcc_refuses = declared_bytes > usual_shared_bytes;
    const std::uint64_t limit_bytes =
        the_machine().has_set_shared_limit && !nvcc_refuses ? max_shared_bytes : usual_shared_bytes;
    if (total_bytes <= limit_bytes) return;

    std::vector facts = {text("A block of kernel ", running.launch->name, " needs ",
                              bytes_text(total_bytes), " of shared memory, and the limit is ",
                              limit_bytes, ".")};
    for (const allocation* each : the_only<in_use>().variables) facts.push_back(describe(*each));
    if (running.launch->shared_bytes != 0) facts.push_back(describe(dynamic_array()));
    diagnose_in_kernel({"too_much_shared_memory",
                        the_machine().sites.at(made.code, running.launch->site), facts,
                        "use less. Only extern __shared__ memory can take a block past 48 KiB, "
                        "after cudaFuncSetAttribute."});
}

}  // namespace

void begin_launch(const kernel_launch& launch) {
    the_only<in_use>().variables.clear();
    allocation& memory = dynamic_array();
    memory.size_bytes = launch.shared_bytes;
    memory.site = launch.site;
    address_space::update_bounds(memory);
    fill_with_garbage(memory.address, memory.end());
}

void end_block() {
    const mode_scope unwatched(mode::simulator);
    for (const page* each : the_only<in_use>().pages) fill_with_garbage(each->begin, each->end);
    the_only<in_use>().pages.clear();
}

void fill_with_garbage(std::uintptr_t begin, std::uintptr_t end) {
    std::memset(reinterpret_cast<void*>(begin), garbage_byte, end - begin);
}

void claim(const page& used, const access& made) {
    auto& [variables, pages, unset_read] = the_only<in_use>();
    pages.push_back(&used);
    if (used.owner == &dynamic_array() || std::ranges::count(variables, used.owner) != 0) return;
    variables.push_back(used.owner);
    check_limit(made);
}

void note_if_unset(const page& used, const access& made) {
    std::optional<mistake>& first = the_only<in_use>().unset_read;
    if (first) return;
    // Code that simcc did not compile writes unseen.
    const std::span bytes(reinterpret_cast<const unsigned char*>(made.address), made.size_bytes);
    if (std::ranges::count(bytes, garbage_byte) != std::ssize(bytes)) return;
    first = {"unset_read",
             the_machine().sites.at(made.code, running.launch->site),
             {text(current_thread_name(), " ", describe(made, *used.owner),
                   ", shared memory that its block had not set.")},
             "set it first. Each block finds whatever an earlier one left."};
}

void note_unset_read() {
    if (const auto first = std::exchange(the_only<in_use>().unset_read, {})) note(*first);
}

}  // namespace sim::shared_memory

void* cudasim::dynamic_shared_memory() noexcept {
    return sim::shared_memory::dynamic_bytes + sim::shared_memory::dynamic_gap_bytes;
}
