#include "workbook/grading/grading.hpp"

using namespace grading;

constexpr std::uint64_t wanted_bytes = 64 * sizeof(float);

TEST_CASE("the entries are right") {
    require_right_results(
        "linux", {{"kernel uses host memory",
                   "make the table pinned and mapped. A kernel can reach no other host memory."}});
}

TEST_CASE("the table is neither copied nor migrated") {
    require_at_most(lesson().moved().to_gpu(), wanted_bytes, "far more moved than the kernel reads",
                    "The kernel can read pinned, mapped memory where it is.");
}

TEST_CASE("the kernel reads the entries across the bus") {
    const std::uint64_t remote_bytes = lesson().remote_bytes(lesson().size_bytes());
    require(remote_bytes == wanted_bytes,
            {"the kernel did not read just the wanted entries in the host's table",
             size_text(wanted_bytes), size_text(remote_bytes),
             lesson().moved().describe() +
                 "Give the kernel the table itself, and let it pick the entries."});
}

TEST_CASE("nothing leaks") {
    require_no_leaks(lesson());
}
