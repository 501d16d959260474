#include "workbook/grading/grading.hpp"

using namespace grading;

namespace {

std::uint64_t limit_bytes() {
    return lesson().allocated_bytes(lesson().array("nodes")) / 8;
}

}  // namespace

TEST_CASE("software and the texture both give the right field") {
    require_right_results(
        "linux", {{"out of bounds",
                   "mind the edges. The last node has none after it, and a part must end where the "
                   "map does. A part of one slice has no neighbour on either side."}});
    require_kernel_work(lesson(), 3 * lesson().size_bytes(), 3 * lesson().size_bytes());
}

TEST_CASE("in software, at most an eighth of the map moves") {
    require_at_most(lesson().moved(), limit_bytes(), "too much of the map moved",
                    "A prefetch moves all that it is given. Which slices does the cone cross?");
    require_local_access(lesson(), limit_bytes(),
                         "Many positions share each node here, so bring those slices over.");
}

TEST_CASE("the texture holds at most an eighth of the map") {
    const observation& seen = observations().at(1);
    require_at_most(seen.moved(), limit_bytes(), "too much of the map was copied to the texture",
                    "A texture takes no faults: all of `part` is copied, needed or not.");
    bool read_texture = false;
    for (const trace::usage& each : seen.all<trace::usage>()) {
        for (const trace::copy& upload : seen.all<trace::copy>())
            read_texture |= each.read_bytes > 0 && each.allocation == upload.destination.allocation;
    }
    require(read_texture, {"the kernel did not use the texture", "it reads the copy",
                           "it read none of it", "Call tex3D in by_texture."});
}
