#include "workbook/grading/grading.hpp"

using namespace grading;

TEST_CASE("the results are right") {
    require_right_results();
}

TEST_CASE("kernels scale the values in device memory") {
    require_kernel_work(lesson(), lesson().size_bytes(), lesson().size_bytes());
    require_local_access(lesson(), 0, "Copy each chunk to the GPU, and scale it there.");
    require_at_most(lesson().moved().to_gpu(), lesson().size_bytes(), "too much went to the GPU",
                    "Copy each chunk once.");
    require_at_most(lesson().moved().to_host(), lesson().size_bytes(), "too much came back",
                    "Copy each chunk once.");
}

TEST_CASE("every copy uses pinned host memory") {
    for (const trace::copy& each : lesson().all<trace::copy>()) {
        if (each.from == each.to) continue;
        const trace::memory_kind kind =
            each.from == trace::cpu ? each.source_kind : each.destination_kind;
        require(kind == trace::memory_kind::pinned,
                {"a copy uses host memory that is not pinned", "pinned memory",
                 kind == trace::memory_kind::managed ? "managed memory" : "pageable memory",
                 lesson().line(each.call.site) + " copies " + size_text(each.size_bytes) +
                     " of it.\nThe CPU has to help with such a copy, even an Async one. Where does "
                     "the array come from?"});
    }
}

TEST_CASE("the host does not wait between chunks") {
    require_no_wait_between_kernels(lesson(),
                                    "cudaMemcpy waits too. Queue all the chunks, then wait.");
}

TEST_CASE("kernels run while other chunks travel") {
    require_overlap(
        lesson(),
        "Work in one stream never overlaps, and the default stream waits for the others.");
}

TEST_CASE("nothing leaks") {
    require_no_leaks(lesson());
}
