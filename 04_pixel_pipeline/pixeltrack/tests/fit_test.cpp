// The simulator's SIM_DEVICE_MEMORY stands in for a small card.

#include "pixeltrack/app/fit.hpp"

#include "pixeltrack/tests/program.hpp"

using namespace pixeltrack::tests;

TEST_CASE("only a short job is given smaller batches") {
    using pixeltrack::batch_size_worth_allocating;
    CHECK(batch_size_worth_allocating(0, 8) == 1);
    CHECK(batch_size_worth_allocating(1, 8) == 1);
    CHECK(batch_size_worth_allocating(1000, 8) == 8);
    CHECK(batch_size_worth_allocating(10'000, 8) > 32);
}

TEST_CASE("on a small card fewer events are in flight, and the results are the same") {
    const small_data data;
    const auto run_on = [&](const std::string& card, strings flags) {
        flags.insert(flags.end(), {"--validation", "--memory", "managed", "--maxEvents", "8"});
        return run("sim", data.path(), flags, {.environment = {{"SIM_DEVICE_MEMORY", card}}});
    };
    const std::string digest = digest_in(output_of(run("cpu", data.path(), {"--validation"})));

    const strings given = {"--numberOfStreams", "2", "--batchSize", "4"};
    CHECK_THAT(run_on("20M", given).errors, ContainsSubstring("smaller size or batch"));

    strings fitting = given;
    fitting.insert(fitting.end(), {"--shrink", "auto"});
    CHECK_THAT(output_of(run_on("20M", fitting)),
               ContainsSubstring("Size: 2 x 1 events in flight, cut to fit the GPU (--shrink 4)") &&
                   ContainsSubstring("streams 2, batch size 1") && ContainsSubstring(digest));

    // With neither given, fitting is the default.
    CHECK_THAT(output_of(run_on("20M", {"--numberOfThreads", "8"})),
               ContainsSubstring("streams 2, batch size 1") && ContainsSubstring(digest));
}
