// pixeltrack on the simulator's machines: where its bytes go, and how it fails.

#include <algorithm>
#include <map>
#include <set>

#include "pixeltrack/tests/program.hpp"
#include "trace/file.hpp"
#include "trace/summary.hpp"

using namespace pixeltrack;
using namespace pixeltrack::tests;

namespace {

trace::summary traffic_of(const small_data& data, const strings& flags) {
    output_of(run("sim", data.path(), flags, {{{"SIM_TRACE", data / "trace"}}}));
    return trace::summarise(data / "trace");
}

std::vector<trace::record> records_of(const small_data& data, const strings& flags,
                                      const char* device_count = "1") {
    output_of(run("sim", data.path(), flags,
                  {{{"SIM_DEVICES", device_count}, {"SIM_TRACE", data / "trace"}}}));
    return trace::read(data / "trace");
}

std::vector<trace::copy> uploads_of(const std::vector<trace::record>& records,
                                    const std::string& name) {
    std::map<std::uint32_t, std::string> names;
    for (const auto& each : trace::all_of<trace::allocation>(records)) names[each.id] = each.name;
    std::vector<trace::copy> copies = trace::all_of<trace::copy>(records);
    std::erase_if(copies, [&](const trace::copy& each) {
        return each.to == trace::cpu || names[each.destination.allocation] != name;
    });
    return copies;
}

}  // namespace

TEST_CASE("the conditions go to the device once, and the raw words once a batch") {
    const small_data data;
    const auto uploaded = [&](const char* event_count) {
        return traffic_of(data, {"--maxEvents", event_count}).total.h2d_bytes;
    };
    std::uint64_t word_bytes = 0;
    for (const expected_counts& counts : data.counts) word_bytes += 4 * counts.digis;
    const std::uint64_t second_pass = uploaded("6") - uploaded("3");
    CHECK(second_pass >= word_bytes);
    CHECK(second_pass < word_bytes + 3 * 2048);  // the list of segments
}

TEST_CASE("a lane that has met its largest event allocates no more") {
    const small_data data;
    write_events(data.path(), std::vector{data.events[2], data.events[0], data.events[2]});
    const auto records = records_of(data, {"--transfer", "--maxEvents", "12"});
    const auto words = uploads_of(records, "raw words");
    REQUIRE(words.size() == 12);
    for (const auto& each : trace::all_of<trace::allocation>(records)) {
        CHECK(each.call.id < words[3].call.id);
    }
}

TEST_CASE("each GPU gets the conditions once, however many lanes it has") {
    const small_data data;
    const auto records = records_of(data, {"--numberOfStreams", "4", "--maxEvents", "6"}, "2");
    for (const char* table : {"cabling", "gain ranges", "gain cells", "module geometry"}) {
        std::multiset<int> devices;
        for (const trace::copy& each : uploads_of(records, table)) devices.insert(each.to);
        CHECK(devices == std::multiset{0, 1});
    }
}

TEST_CASE("two lanes share one thread, and borrow a stream and an event for the beam spot") {
    const small_data data;
    write_events(data.path(), std::vector{data.events[0]});  // one that needs no second attempt
    const auto records = records_of(data, {"--numberOfStreams", "2", "--maxEvents", "6"});
    const auto beams = uploads_of(records, "beam spot");
    const auto words = uploads_of(records, "raw words");
    REQUIRE(beams.size() == 6);
    REQUIRE(words.size() == 6);

    // One thread queues everything, and the lanes take turns.
    for (const auto& each : trace::all_of<trace::kernel>(records)) CHECK(each.call.thread == 1);
    for (std::size_t i = 1; i < 6; ++i) CHECK(words[i].call.stream != words[i - 1].call.stream);

    // The thread goes on to the second lane without waiting for the first.
    const auto orders = trace::all_of<trace::order>(records);
    std::vector<trace::order_kind> between;
    for (const trace::order& each : orders) {
        if (each.call.id > words[0].call.id && each.call.id < words[1].call.id) {
            between.push_back(each.kind);
        }
    }
    CHECK(std::ranges::count(between, trace::order_kind::host_function) == 1);
    CHECK(std::ranges::count(between, trace::order_kind::host_waits_for_stream) == 0);

    std::set<std::uint32_t> events;
    for (std::size_t i = 0; i < 6; ++i) {
        CHECK(beams[i].call.stream == beams[0].call.stream);
        CHECK(beams[i].call.stream != words[i].call.stream);
        const auto mark = std::ranges::find_if(orders, [&](const trace::order& each) {
            return each.call.id > beams[i].call.id && each.call.stream == beams[i].call.stream;
        });
        REQUIRE(mark != orders.end());
        const auto join = std::find_if(mark + 1, orders.end(), [&](const trace::order& each) {
            return each.event == mark->event;
        });
        REQUIRE(join != orders.end());
        CHECK(join->kind == trace::order_kind::stream_waits_for_event);
        CHECK(join->call.stream == words[i].call.stream);
        events.insert(mark->event);
    }
    CHECK(events.size() == 1);
    CHECK(std::ssize(trace::all_of<trace::release>(records)) ==
          std::ranges::count(trace::all_of<trace::allocation>(records), false,
                             &trace::allocation::is_variable));
}

TEST_CASE("a trace names the modules, and each one's range holds its kernels") {
    const small_data data;
    write_events(data.path(), std::vector{data.events[0]});
    const auto records = records_of(data, {});
    const auto kernels = trace::all_of<trace::kernel>(records);
    std::map<std::string, std::size_t> launches;
    for (const trace::range& range : trace::all_of<trace::range>(records)) {
        launches[range.name] += std::ranges::count_if(kernels, [&](const trace::kernel& each) {
            // How many launches a scan takes is CUB's business.
            return each.call.id > range.call.id && each.call.id <= range.last_call &&
                   !each.name.starts_with("cub::");
        });
    }
    CHECK(launches == decltype(launches){{"clock starts", 0},
                                         {"pack", 0},
                                         {"beam spot", 0},
                                         {"clusters", 4},
                                         {"hits", 1},
                                         {"tracks", 11},
                                         {"vertices", 1},
                                         {"fetch", 0},
                                         {"clock stops", 0}});
}

TEST_CASE("only --transfer brings the tracks back, and it does so in every variant") {
    const small_data data;
    std::uint64_t track_bytes = 0;
    for (const expected_counts& counts : data.counts) track_bytes += sizeof(track) * counts.tracks;
    CHECK(traffic_of(data, {}).total.d2h_bytes < 3 * 100);
    CHECK(traffic_of(data, {"--transfer"}).total.d2h_bytes >= track_bytes);
    CHECK(traffic_of(data, {"--transfer", "--memory", "managed"}).total.d2h_bytes >= track_bytes);
}

TEST_CASE("--managed decides how much is copied and how much migrates") {
    const small_data data;
    const auto copies = [&](const char* scope) {
        return traffic_of(data, {"--transfer", "--managed", scope}).copies;
    };
    const trace::traffic up_to_conditions = copies("conditions");
    const trace::traffic up_to_hits = copies("hits");
    CHECK(up_to_conditions.h2d_bytes > 0);
    CHECK(up_to_conditions.h2d_bytes < detector().cabling.size() * sizeof(cabling_slot));
    CHECK(up_to_hits.h2d_bytes == 0);
    CHECK(up_to_hits.d2h_bytes > 0);
    CHECK(copies("all") == trace::traffic{});
}

TEST_CASE("batches are spread over all the GPUs") {
    const small_data data;
    const strings flags{"--validation",
                        "--numberOfStreams",
                        "3",
                        "--maxEvents",
                        "9",
                        "--memory",
                        GENERATE("explicit", "prefetch_advise")};
    const std::string on_three = output_of(
        run("sim", data.path(), flags, {{{"SIM_DEVICES", "3"}, {"SIM_TRACE", data / "trace"}}}));
    CHECK(digest_in(on_three) == digest_in(output_of(run("cpu", data.path(), {"--validation"}))));

    const auto records = trace::read(data / "trace");
    std::set<int> devices;
    for (const auto& launch : trace::all_of<trace::kernel>(records)) devices.insert(launch.device);
    CHECK(devices == std::set{0, 1, 2});
}

TEST_CASE("managed events are legal where the host may not work beside a kernel") {
    const small_data data;
    const auto result =
        run("sim", data.path(),
            {"--validation", "--memory", "prefetch_advise", "--numberOfStreams", "2"},
            {{{"SIM_PLATFORM", GENERATE("kepler", "wsl", "jetson")}}});
    CHECK_THAT(output_of(result), ContainsSubstring("All 3 events passed"));
}

TEST_CASE("a machine that cannot run the job says why") {
    const small_data data;
    const auto complaint = [&](const std::string& setting, const std::string& value) {
        const auto result =
            run("sim", data.path(), {"--numberOfStreams", "2"}, {{{setting, value}}});
        CHECK(result.status == 1);
        return result.errors;
    };
    CHECK_THAT(complaint("SIM_PLATFORM", "none"), ContainsSubstring("looking for a GPU"));
    CHECK_THAT(complaint("SIM_FAIL", "cudaMalloc:20"), ContainsSubstring("allocating"));
    CHECK_THAT(complaint("SIM_FAIL", "cudaStreamAddCallback:2"),
               ContainsSubstring("pixel kernels"));
}
