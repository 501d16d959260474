#include "pixeltrack/io/event_builder.hpp"

#include <algorithm>
#include <random>

#include "pixeltrack/cpu/reconstruct.hpp"
#include "pixeltrack/io/tests/sample_data.hpp"
#include "testing/cms_data.hpp"

using namespace pixeltrack;
using sample_data::detector;

namespace {

std::vector<fired_pixel> unpacked(const conditions& setup, const raw_event& event) {
    event_products products;
    cpu::unpack(setup, event, products);
    std::vector<fired_pixel> pixels;
    for (const digi& pixel : products.digis) {
        if (pixel.module == no_module) continue;
        pixels.push_back({pixel.module, pixel.row, pixel.column, pixel.adc});
    }
    return pixels;
}

}  // namespace

TEST_CASE("a block has a header, an even number of words and a trailer") {
    event_builder builder(detector());
    builder.add_word(1201, 0xAB);
    builder.add_word(40, 1);
    builder.add_word(40, 2);
    const raw_event event = builder.build(7);

    REQUIRE(event.blocks.size() == detector().feds.size() + 1);
    CHECK(event.blocks[0] == fed_block{40, {40 << 8, 0x51000007, 1, 2, 0, 0xA0000003}});
    CHECK(event.blocks[1] == fed_block{1200, {1200 << 8, 0x51000007, 0, 0xA0000002}});
    CHECK(event.blocks[2] == fed_block{1201, {1201 << 8, 0x51000007, 0xAB, 0, 0, 0xA0000003}});
}

TEST_CASE("repeated pixels and interleaved modules keep their order") {
    const std::vector<fired_pixel> pixels{
        {0, 9, 9, 1}, {80, 0, 0, 0}, {0, 9, 9, 1}, {160, 159, 415, 255}, {0, 2, 2, 3}};
    event_builder builder(detector());
    for (const fired_pixel& pixel : pixels) {
        REQUIRE(builder.encode(pixel).fed == 1200);
        builder.add_pixel(pixel);
    }
    CHECK(unpacked(detector(), builder.build()) == pixels);
}

TEST_CASE("the unpacker returns every pixel of every kind of module") {
    const int module = GENERATE(0, 95, 96, 100, 671, 672, 1184, 1855);
    std::mt19937 random(module);
    event_builder builder(detector());
    std::vector<fired_pixel> pixels;
    for (int row = 0; row < rows_per_module; ++row) {
        for (int column = 0; column < columns_per_module; ++column) {
            pixels.push_back({module, row, column, static_cast<int>(random() % 256)});
            builder.add_pixel(pixels.back());
        }
    }
    CAPTURE(module);
    CHECK((unpacked(detector(), builder.build()) == pixels));
}

TEST_CASE("a pixel that cannot be sent is refused") {
    event_builder builder(detector());
    const fired_pixel bad = GENERATE(values<fired_pixel>(
        {{-1, 0, 0, 0}, {1856, 0, 0, 0}, {0, 160, 0, 0}, {0, 0, 416, 0}, {0, 0, 0, 256}}));
    CHECK_THROWS_AS(builder.add_pixel(bad), std::invalid_argument);
}

TEST_CASE("a pixel whose chip has no cable is refused") {
    conditions uncabled = detector();
    uncabled.cabling[1] = {};
    CHECK_THROWS_AS(event_builder(uncabled).add_pixel({0, 159, 0, 9}), std::invalid_argument);
}

TEST_CASE("the CMS event is rebuilt word for word from its pixels") {
    const auto folder = testing::cms_data("data/event");
    const conditions setup = read_conditions(folder);
    raw_event original = read_events(folder).front();
    std::ranges::sort(original.blocks, {}, &fed_block::fed);

    event_builder builder(setup);
    for (const fired_pixel& pixel : unpacked(setup, original)) builder.add_pixel(pixel);
    CHECK((builder.build(1) == original));
}
