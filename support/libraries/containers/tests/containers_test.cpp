// One suite for every kind of memory, in the simulator and on a GPU. The numbers are those of the
// vecmem and RMM issues in which each pitfall was met.

#include <algorithm>
#include <atomic>
#include <catch2/catch_test_macros.hpp>
#include <set>
#include <thread>

#include "containers/copy.hpp"
#include "containers/growing_buffer.hpp"
#include "containers/owners.hpp"
#include "containers/tests/kernels.hpp"
#include "memory/hints.hpp"

using namespace containers;
using memory::kind;
using ints = std::vector<int>;
using rows = std::vector<ints>;
using sizes = std::vector<std::size_t>;

namespace {

// One kind of memory, with the copier and the processor that suit it. No kind means the host's.
struct place {
    explicit place(std::optional<kind> what) : what(what) {}
    ~place() { CHECK(resource.live_bytes() == 0); }

    std::optional<kind> what;
    memory::stream queue;
    maybe_stream stream = what ? maybe_stream(queue.get()) : std::nullopt;
    copier via = what ? copier(queue.get()) : copier();
    cuda_resource cuda{what.value_or(kind::device)};
    counting_resource resource{what ? cuda : host_resource()};

    vector_buffer<int> holding(const ints& values, sizing how = sizing::fixed) {
        return buffer_of(values, resource, via, how);
    }

    ints read(vector_view<int> view) const {
        ints values = {-1};
        download(view, values, via);
        return values;
    }

    rows read(const jagged_buffer<int>& buffer) const {
        rows values = {{-1}};
        download(buffer, values, via);
        return values;
    }
};

ints varied(int count) {
    ints values(count);
    for (int i = 0; i < count; ++i) values[i] = (i * 7919 + count) % 1009;
    return values;
}

bool is_aligned(const void* start, std::size_t alignment) {
    return reinterpret_cast<std::uintptr_t>(start) % alignment == 0;
}

void check_resource(place& here) {
    SECTION("alignment is honoured (183), and an empty request has an address") {
        for (const std::size_t alignment : {1, 256, 512, 1 << 16}) {
            for (const std::size_t size_bytes : {0, 1, 1001}) {
                void* start = here.resource.allocate(size_bytes, alignment);
                CHECK((start != nullptr && is_aligned(start, alignment)));
                here.via.set(start, 1, size_bytes);
                here.via.wait();
                here.resource.deallocate(start, size_bytes, alignment);
            }
        }
    }
    SECTION("a cache serves four threads (260), and does not grow without end (182, 299)") {
        if (!here.what) return;
        constexpr std::size_t most_bytes = 64 << 10;
        memory::pool cache(most_bytes);
        cuda_resource cached(*here.what, "cached", &cache, here.queue.get());
        std::set<void*> seen;
        for (int round = 0; round < 5; ++round) {
            void* start = cached.allocate(5000);
            seen.insert(start);
            cached.deallocate(start, 5000);
            here.queue.wait();
        }
        CHECK(seen.size() == 1);

        std::atomic<int> wrong_count = 0;
        const auto work = [&](int seed) {
            for (int round = 0; round < 20; ++round) {
                const ints values = varied(1 + seed + 97 * round);
                wrong_count += here.read(buffer_of(values, cached, here.via).view()) != values;
            }
        };
        std::thread threads[4];
        for (int i = 0; i < 4; ++i) threads[i] = std::thread(work, i);
        for (std::thread& each : threads) each.join();
        CHECK(wrong_count == 0);
        CHECK(cache.cached_bytes() <= most_bytes);
    }
}

void check_owners(place& here) {
    SECTION("kernels use owners in place, and a copy keeps its resource") {
        if (here.what == kind::device) {
            CHECK_THROWS_AS(vector<int>(&here.resource), std::invalid_argument);
            CHECK_THROWS_AS(vector_buffer<int>(1, sizing::fixed, here.resource, copier()),
                            std::invalid_argument);
            return;
        }
        const vector<int> original({1, 2, 3}, &here.resource);
        vector<int> copied = original;
        array<int> fixed(2, &here.resource);
        fixed[1] = 7;
        jagged_vector<int> first(&here.resource);
        first.assign({{}, {4, 5}, {6}});
        jagged_vector<int> jagged = first;
        REQUIRE(copied.get_allocator().resource() == &here.resource);
        REQUIRE(jagged[1].get_allocator().resource() == &here.resource);

        const jagged_data data(jagged);
        negate(view_of(copied), here.stream);
        negate(view_of(fixed), here.stream);
        negate_rows(data.view(), here.stream);
        here.via.wait();
        CHECK((copied == vector<int>{-1, -2, -3} && fixed[0] == 0 && fixed[1] == -7));
        CHECK((jagged == jagged_vector<int>{{}, {-4, -5}, {-6}}));
    }
}

void check_vectors(place& here) {
    const copier& via = here.via;
    SECTION("a resizable buffer starts empty (95), is aligned (160) and reports overflow") {
        const ints values = varied(333);
        ints odd = values;
        std::erase_if(odd, [](int value) { return value % 2 == 0; });
        std::ranges::sort(odd);
        const vector_buffer<int> input = here.holding(values);

        for (const std::size_t capacity : {odd.size() + 9, odd.size(), odd.size() - 1, 0UL}) {
            vector_buffer<wide> output(capacity, sizing::resizable, here.resource, via);
            CHECK(is_aligned(output.view().data, alignof(wide)));
            CHECK(level_of(output.view(), via).size == 0);
            copy_odd(input.view(), output.view(), here.stream);

            const fill_level level = level_of(output.view(), via);
            CHECK(level.size == std::min(capacity, odd.size()));
            CHECK(level.dropped == odd.size() - level.size);
            std::vector<wide> found;
            if (capacity < odd.size()) {
                CHECK_THROWS_AS(download(output.view(), found, via), std::overflow_error);
            } else {
                download(output.view(), found, via);
                ints narrow(found.size());
                for (std::size_t i = 0; i < found.size(); ++i) narrow[i] = found[i].value;
                std::ranges::sort(narrow);
                CHECK(narrow == odd);
            }
            output.clear(via);
            CHECK(level_of(output.view(), via).size == 0);
        }
    }
    SECTION("a larger target works and a smaller fails (264); the size comes along (248)") {
        const vector_buffer<int> source = here.holding({1, 2, 3}, sizing::resizable);
        const vector_buffer<int> fixed = here.holding({9, 9, 9, 9});
        const vector_buffer<int> resizable = here.holding({9, 9, 9, 9}, sizing::resizable);
        const vector_buffer<int> small = here.holding({9, 9});
        copy(source.view(), fixed.view(), via).wait();
        copy(source.view(), resizable.view(), via).wait();
        CHECK_THROWS_AS(copy(source.view(), small.view(), via).wait(), std::length_error);
        CHECK((here.read(fixed.view()) == ints{1, 2, 3, 9}));
        CHECK((here.read(resizable.view()) == ints{1, 2, 3}));
        CHECK((here.read(small.view()) == ints{9, 9}));
        CHECK(here.read(here.holding({}).view()).empty());
        set_bytes(small.view(), 0, via);
        CHECK((here.read(small.view()) == ints{0, 0}));
    }
    SECTION("a copy that nobody awaits still ends (270); any memory takes a prefetch (RMM 1648)") {
        const ints values = varied(5001);
        const vector_buffer<int> buffer = here.holding(values);
        cuda_resource pinned(kind::pinned);
        vector<int> found(values.size(), &pinned);
        prefetch(view_of(values), memory::current_device(), via);
        prefetch(buffer.view(), memory::current_device(), via);
        static_cast<void>(copy(buffer.view(), view_of(found), via));
        CHECK(std::ranges::equal(found, values));
    }
}

void check_jagged(place& here) {
    const copier& via = here.via;
    SECTION("one allocation holds any rows, of which the first may be empty (173)") {
        for (const rows& values : {rows{{}, {1, 2}, {}, varied(1500), {3}, {}}, rows{{}}, rows{}}) {
            const std::size_t earlier_count = here.resource.allocation_count();
            sizes capacities(values.size());
            std::ranges::transform(values, capacities.begin(), std::ranges::size);
            jagged_buffer<int> buffer(capacities, sizing::fixed, here.resource, via);
            CHECK(here.resource.allocation_count() - earlier_count == (values.empty() ? 0U : 1U));
            upload(values, buffer, via).wait();
            negate_rows(buffer.view(), here.stream);
            rows expected = values;
            for (ints& row : expected) std::ranges::transform(row, row.begin(), std::negate());
            CHECK((here.read(buffer) == expected));
        }
    }
    SECTION("partly filled rows keep their sizes, through appends and copies (199, 335)") {
        rows expected = {{}, {1}, {2, 7}, {}, {4}};
        jagged_buffer<int> buffer(sizes{90, 2000, 90, 90, 90}, sizing::resizable, here.resource,
                                  via);
        CHECK((here.read(buffer) == rows(5)));
        upload(expected, buffer, via).wait();
        const ints values = varied(257);
        const vector_buffer<int> input = here.holding(values);
        distribute(input.view(), buffer.view(), here.stream);
        for (const int value : values) expected[value % 5].push_back(value);

        jagged_buffer<int> other(sizes{95, 80, 90, 90, 99, 1}, sizing::resizable, here.resource,
                                 via);
        upload(rows(6, {8}), other, via).wait();
        copy(buffer, other, via).wait();
        rows found = here.read(other);
        expected.emplace_back();
        for (ints& row : found) std::ranges::sort(row);
        for (ints& row : expected) std::ranges::sort(row);
        CHECK((found == expected));
    }
    SECTION("a full row spares its neighbour, and rows that do not fit change nothing (264)") {
        jagged_buffer<int> buffer(sizes{2, 2}, sizing::resizable, here.resource, via);
        const vector_buffer<int> input = here.holding({5, 4, 4, 4});
        distribute(input.view(), buffer.view(), here.stream);
        const std::vector<fill_level> levels = levels_of(buffer, via);
        CHECK((levels[0].size == 2 && levels[0].dropped == 1 && levels[1].dropped == 0));
        CHECK(here.read({buffer.rows()[1].values, levels[1].size}) == ints{5});
        CHECK_THROWS_AS(here.read(buffer), std::overflow_error);
        buffer.clear(via);
        CHECK((here.read(buffer) == rows(2)));

        jagged_buffer<int> fixed(sizes{2, 2}, sizing::fixed, here.resource, via);
        upload(rows{{1, 2}, {3, 4}}, fixed, via).wait();
        CHECK_THROWS_AS(upload(rows{{0}, {0, 0, 0}}, fixed, via).wait(), std::length_error);
        CHECK_THROWS_AS(upload(rows(3), fixed, via).wait(), std::length_error);
        upload(rows{{7}, {8}}, fixed, via).wait();
        CHECK((here.read(fixed) == rows{{7, 2}, {8, 4}}));
    }
}

void check_all(std::optional<kind> what, cudaMemoryType expected) {
    place here(what);
    SECTION("the memory is of its kind") {
        const vector_buffer<int> buffer = here.holding({1});
        cudaPointerAttributes found = {};
        REQUIRE(cudaPointerGetAttributes(&found, buffer.view().data) == cudaSuccess);
        CHECK(found.type == expected);
    }
    check_resource(here);
    check_owners(here);
    check_vectors(here);
    check_jagged(here);
}

}  // namespace

TEST_CASE("containers in host memory") {
    check_all(std::nullopt, cudaMemoryTypeUnregistered);
}

TEST_CASE("containers in pinned memory") {
    check_all(kind::pinned, cudaMemoryTypeHost);
}

TEST_CASE("containers in device memory") {
    check_all(kind::device, cudaMemoryTypeDevice);
}

TEST_CASE("containers in managed memory", "[managed]") {
    check_all(kind::managed, cudaMemoryTypeManaged);
}

TEST_CASE("a request that cannot be met throws, and leaves the resource usable") {
    place here(kind::device);
    counting_resource limited(here.resource, 100);
    CHECK_THROWS_AS(vector_buffer<int>(26, sizing::fixed, limited, here.via), out_of_memory);
    CHECK_THROWS_AS(vector_buffer<int>(1UL << 48, sizing::fixed, here.resource, here.via),
                    out_of_memory);
    CHECK_THROWS_AS(vector_buffer<int>(-1, sizing::fixed, limited, here.via), std::length_error);
    CHECK_THROWS_AS(jagged_buffer<int>(sizes{SIZE_MAX, 2}, sizing::fixed, limited, here.via),
                    std::length_error);
    CHECK_THROWS_AS(jagged_buffer<char>(sizes{1UL << 31}, sizing::fixed, limited, here.via),
                    std::length_error);
    CHECK(vector_buffer<int>(25, sizing::fixed, limited, here.via).view().capacity == 25);
}

TEST_CASE("a growing buffer allocates only when it is too small, and keeps to its limit") {
    growing_buffer<int, 100> hits(memory::variant::explicit_copies, memory::usage::upload, "hits");
    CHECK((hits.reserve(80) && hits.size() == 90));
    CHECK_FALSE(hits.reserve(90));
    CHECK_THROWS_AS(hits.reserve(101), std::length_error);
    CHECK(hits.size() == 90);
}
