// The simulator's SIM_DEVICE_MEMORY stands in for a small card.

#include <set>

#include "memory/variant.hpp"
#include "testing/testing.hpp"
#include "workload/fit.hpp"

namespace {

constexpr std::size_t mib = 1 << 20;

// How many of 512 things of 1 MiB are kept.
std::size_t kept(workload::shrinkage shrink, std::size_t free_bytes, std::size_t least = 1) {
    const auto size_of = [](std::size_t count) {
        return workload::problem_size{std::to_string(count) + " things", count * mib};
    };
    return workload::fit(shrink, 512, least, size_of, [=] { return free_bytes; });
}

os::process_result run_on(const std::string& card, strings command, const strings& more) {
    command.front() = testing::build_folder() / "sim" / command.front();
    command.insert(command.end(), {"--warmup", "0", "--trials", "1"});
    command.insert(command.end(), more.begin(), more.end());
    return os::run(command, {.environment = {{"SIM_DEVICE_MEMORY", card}}});
}

// The size and the digest, without the kernel's speed.
std::string results_of(const os::process_result& ended) {
    return testing::passed(ended).output.substr(0, ended.output.find("Kernel: "));
}

}  // namespace

TEST_CASE("a problem is halved until it takes two fifths of the free memory") {
    CHECK(kept(std::nullopt, 80'000 * mib) == 512);
    CHECK(kept(std::nullopt, 1281 * mib) == 512);
    CHECK(kept(std::nullopt, 1279 * mib) == 256);
    CHECK(kept(std::nullopt, 100 * mib) == 32);
    CHECK(kept(std::nullopt, 0, 3) == 3);
}

TEST_CASE("a divisor that is given holds, whatever is free") {
    CHECK(kept(1, 0) == 512);
    CHECK(kept(4, 80'000 * mib) == 128);
    CHECK(workload::parse_shrinkage("4") == 4);
    for (const char* bad : {"", "0", "-1", "2x", "1025", "99999999999999999999999"})
        CHECK_THROWS_WITH(workload::parse_shrinkage(bad), ContainsSubstring("auto or a whole"));
}

TEST_CASE("on a small card every variant runs the same smaller problem") {
    const std::vector<strings> commands = {
        {"scale_vector", "--count", "600001"},
        {"jacobi", "--height", "601", "--sweeps", "1"},
        {"shared_table", "--channels", "600001", "--rounds", "1"},
        {"sparse_lookup", "--entries", "1200001"}};
    for (const strings& command : commands) {
        CAPTURE(command);
        CHECK_THAT(run_on("4M", command, {}).errors, ContainsSubstring("smaller size"));
        std::set<std::string> results = {results_of(run_on("4G", command, {"--shrink", "4"}))};
        for (const memory::variant each : memory::all_variants) {
            const strings flags = {"--shrink", "auto", "--memory", std::string(memory::name(each))};
            results.insert(results_of(run_on("4M", command, flags)));
        }
        REQUIRE(results.size() == 1);
        CHECK_THAT(*results.begin(), ContainsSubstring("cut to fit the GPU (--shrink 4)"));
    }
}

TEST_CASE("on a small card the ACTS chain takes fewer events at once") {
    const strings command = {"acts_chain", "--batches", "1", "--events", "8", "--tracks", "100"};
    CHECK_THAT(results_of(run_on("4M", command, {"--shrink", "auto", "--memory", "managed"})),
               ContainsSubstring("Size: batches of 2 x 100 tracks fitted per block, cut to fit"));
}
