#include "workbook/grading/grading.hpp"

using namespace grading;

namespace {

// Of `host_part`, between a launch and the host's next wait.
std::uint64_t pages_written_meanwhile(const observation& seen) {
    const std::uint32_t host_part = seen.array("host_part");
    std::uint64_t pages = 0;
    bool is_gpu_busy = false;
    for (const trace::record& each : seen.records) {
        const auto* order = std::get_if<trace::order>(&each);
        const auto* used = std::get_if<trace::usage>(&each);
        if (std::holds_alternative<trace::kernel>(each)) is_gpu_busy = true;
        if (order != nullptr && is_host_wait(*order)) is_gpu_busy = false;
        if (is_gpu_busy && used != nullptr && used->during == 0 && used->allocation == host_part) {
            pages += used->pages_written;
        }
    }
    return pages;
}

}  // namespace

TEST_CASE("the results are right on Linux") {
    require_right_results();
}

TEST_CASE("they are right on Kepler, WSL and Jetson too") {
    for (const char* platform : {"kepler", "wsl", "jetson"}) {
        require_right_results(platform,
                              {{"no concurrent access",
                                "before the launch, attach the array that the host wants to the "
                                "host, or to an idle stream, with cudaStreamAttachMemAsync."}});
        require_attachments_awaited(observations(platform).at(0));
    }
}

TEST_CASE("the host works while the kernel does") {
    for (const std::string platform : {"linux", "kepler", "wsl", "jetson"}) {
        const observation& seen = observations(platform).at(0);
        require_kernel_work(seen, seen.size_bytes(), seen.size_bytes());
        const std::uint64_t written_bytes = pages_written_meanwhile(seen) * page_bytes;
        require(
            written_bytes >= seen.size_bytes(),
            {"on " + platform + ", the two sides take turns",
             "the host scales all " + size_text(seen.size_bytes()) + " of `host_part` meanwhile",
             size_text(written_bytes),
             "The launch is at " + seen.line(seen.all<trace::kernel>().at(0).call.site) +
                 ". Keep the loop between it and the next wait."});
    }
}
