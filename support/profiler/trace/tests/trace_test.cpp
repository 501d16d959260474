#include "testing/testing.hpp"
#include "trace/codec.hpp"
#include "trace/file.hpp"
#include "trace/summary.hpp"

using namespace trace;

TEST_CASE("a file gives back what was written") {
    const os::scratch_folder folder;
    writer out(folder / "trace", {.source = origin::measured, .has_paging = false});
    out.write(kernel{.call = {.id = 7, .stream = 2}, .name = "a\"b\n", .grid = {4, 1, 1}});
    out.write(paging{.effect = paging_effect::duplicate,
                     .from = cpu,
                     .size_bytes = 1ULL << 40,
                     .extents = {{0, 4096}, {8192, 9000}}});
    out.write(site{.id = 1, .frames = {{"scale.cu", 31, "main"}}});
    out.finish({.elapsed_ns = 5});

    const std::vector<record> records = read(folder / "trace");
    REQUIRE(records.size() == 5);
    CHECK_FALSE(std::get<header>(records[0]).has_paging);
    const kernel launch = all_of<kernel>(records).at(0);
    CHECK(launch.name == "a\"b\n");
    CHECK(launch.call.stream == 2);
    CHECK(launch.grid[0] == 4);
    const paging moved = all_of<paging>(records).at(0);
    CHECK(moved.effect == paging_effect::duplicate);
    CHECK(moved.from == cpu);
    CHECK(moved.size_bytes == 1ULL << 40);
    CHECK(moved.extents == std::vector<extent>{{0, 4096}, {8192, 9000}});
    CHECK(all_of<site>(records).at(0).frames.at(0).line == 31);
    CHECK_FALSE(summarise(folder / "trace").modelled_seconds);
}

TEST_CASE("zeros take no room, and unknown fields are passed over") {
    CHECK(encode(release{.allocation = 3}) == R"({"release":{"allocation":3}})");
    CHECK(std::get<release>(decode(R"({"release":{"allocation":3,"new":1}})")).allocation == 3);
}

TEST_CASE("a summary keeps copies and migrations apart, and adds them") {
    summary totals;
    const std::vector<record> records = {
        header{},
        copy{.from = cpu, .to = 0, .size_bytes = 100},
        copy{.from = 0, .to = 0, .size_bytes = 7},
        copy{.from = 0, .to = 1, .size_bytes = 9},
        paging{.effect = paging_effect::migrate, .to = cpu, .size_bytes = 8192, .transfers = 2},
        paging{.effect = paging_effect::duplicate, .from = cpu, .size_bytes = 4096, .transfers = 1},
        paging{.effect = paging_effect::map, .from = cpu, .size_bytes = 4096},
        faults{.processor = cpu, .count = 2},
        faults{.processor = 1, .count = 3},
        kernel{},
        footer{.elapsed_ns = 2'000'000'000}};
    for (const record& each : records) totals.add(each);

    CHECK(totals.copies == traffic{100, 1, 0, 0, 9});
    CHECK(totals.migrations == traffic{4096, 1, 8192, 2, 0});
    CHECK(totals.total == traffic{4196, 2, 8192, 2, 9});
    CHECK(totals.cpu_faults == 2);
    CHECK(totals.gpu_faults == 3);
    CHECK(totals.kernel_count == 1);
    CHECK(totals.modelled_seconds == 2.0);
}

TEST_CASE("a bad file is refused with its cause") {
    const os::scratch_folder folder;
    const auto read_text = [&](const std::string& text) {
        os::write_file(folder / "trace", text);
        return read(folder / "trace");
    };
    const std::string start = encode(header{}) + "\n";
    CHECK_THROWS_WITH(read(folder / "absent"), ContainsSubstring("No such file"));
    CHECK_THROWS_WITH(read(folder.path()), ContainsSubstring("Is a directory"));
    CHECK_THROWS_WITH(read_text(""), ContainsSubstring("cut short"));
    CHECK_THROWS_WITH(read_text(start + "{\"ker"), ContainsSubstring("cut short"));
    CHECK_THROWS_WITH(read_text(start + "hello\n"), ContainsSubstring(":2: not a trace record"));
    CHECK_THROWS_WITH(read_text(start + "{\"x\":{}}\n"), ContainsSubstring("'x' is not part"));
    CHECK_THROWS_WITH(read_text(encode(footer{}) + "\n"), ContainsSubstring("with a header"));
    CHECK_THROWS_WITH(read_text(encode(header{.version = 99}) + "\n"),
                      ContainsSubstring("version 99"));
    CHECK_THROWS_WITH(writer(folder / "absent" / "trace", {}), ContainsSubstring("cannot write"));
}
