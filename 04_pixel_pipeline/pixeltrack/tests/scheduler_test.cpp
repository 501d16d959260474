// The scheduler, with lanes that only note what they are told.

#include "pixeltrack/scheduler/scheduler.hpp"

#include <algorithm>
#include <catch2/catch_test_macros.hpp>
#include <catch2/generators/catch_generators.hpp>
#include <catch2/matchers/catch_matchers.hpp>
#include <latch>
#include <map>
#include <mutex>
#include <thread>

#include "pixeltrack/data/limits.hpp"

using namespace pixeltrack;

namespace {

// An event's number of blocks says how a lane treats it.
enum event_kind : std::size_t { ordinary, absurd, fatal, needs_more_room };

std::vector<raw_event> events_of(const std::vector<event_kind>& kinds) {
    std::vector<raw_event> events(kinds.size());
    for (std::size_t i = 0; i < kinds.size(); ++i) events[i].blocks.resize(kinds[i]);
    return events;
}

// Like a GPU, it wakes the scheduler from a thread of its own.
class fake_lane final : public lane {
public:
    explicit fake_lane(std::latch* rendezvous = nullptr) : rendezvous_(rendezvous) {}

    void start(std::span<const raw_event* const> events) override {
        events_.assign(events.begin(), events.end());
        done_ = 0;
    }

    void run(module_id module) override {
        const int order = static_cast<int>(module);
        const int before = done_++;
        if (module >= module_id::hits && before != order) throw std::logic_error("out of order");
        if (module == module_id::tracks && holds(absurd)) throw too_busy(limits::links);
        if (module == module_id::hits && holds(fatal)) throw std::runtime_error("lane failed");
    }

    bool fetch_results() override { return !holds(needs_more_room) || std::exchange(grown_, true); }

    void when_done(std::function<void()> wake) override {
        std::latch* rendezvous = std::exchange(rendezvous_, nullptr);
        const std::lock_guard lock(mutex_);
        wakers_.emplace_back([rendezvous, wake = std::move(wake)] {
            if (rendezvous != nullptr) rendezvous->arrive_and_wait();
            wake();
        });
    }

    void wait() override {}

    event_summary summary(std::size_t event) const override {
        return {{.modules = static_cast<std::uint32_t>(events_.at(event)->blocks.size())}};
    }

    event_products products(std::size_t /*event*/) const override { return {}; }

    step_times take_step_times() override { return {}; }

private:
    bool holds(event_kind kind) const {
        return std::any_of(events_.begin(), events_.end(),
                           [&](const raw_event* event) { return event->blocks.size() == kind; });
    }

    std::latch* rendezvous_;
    std::vector<const raw_event*> events_;
    std::atomic<int> done_ = 0;
    bool grown_ = false;
    std::mutex mutex_;
    std::vector<std::jthread> wakers_;
};

struct notebook final : result_sink {
    void finished(std::uint64_t event, const lane& source, std::size_t place) override {
        note(event, std::to_string(source.summary(place).counts.modules));
    }
    void refused(std::uint64_t event, const std::string& reason) override { note(event, reason); }
    void note(std::uint64_t event, const std::string& text) {
        const std::lock_guard lock(mutex);
        notes[event] += text;
    }

    std::mutex mutex;
    std::map<std::uint64_t, std::string> notes;
};

std::vector<std::unique_ptr<lane>> fake_lanes(int count, std::latch* rendezvous = nullptr) {
    std::vector<std::unique_ptr<lane>> lanes(count);
    for (auto& each : lanes) each = std::make_unique<fake_lane>(rendezvous);
    return lanes;
}

}  // namespace

TEST_CASE("every event is reported once, and only the absurd one is refused") {
    const auto events = events_of({ordinary, needs_more_room, ordinary, absurd, ordinary});
    const std::size_t batch_size = GENERATE(1, 3, 64);
    const std::size_t thread_count = GENERATE(1, 4);
    notebook sink;
    CHECK(run_job({events, 23, {}, batch_size, thread_count}, fake_lanes(3), sink) == 23);

    REQUIRE(sink.notes.size() == 23);
    for (const auto& [event, note] : sink.notes) {
        const std::size_t kind = events[event % events.size()].blocks.size();
        CHECK(note == (kind == absurd ? too_busy(limits::links).what() : std::to_string(kind)));
    }
}

TEST_CASE("one thread keeps several batches in flight") {
    // No lane wakes until all four are waiting, so a thread that blocked would never finish.
    std::latch rendezvous(4);
    notebook sink;
    run_job({events_of({ordinary}), 4}, fake_lanes(4, &rendezvous), sink);
    CHECK(sink.notes.size() == 4);
}

TEST_CASE("a job with one thread uses no other") {
    struct thread_watch final : result_sink {
        void finished(std::uint64_t, const lane&, std::size_t) override {
            ++(std::this_thread::get_id() == caller ? on_caller : elsewhere);
        }
        void refused(std::uint64_t, const std::string&) override {}

        std::thread::id caller = std::this_thread::get_id();
        std::atomic<int> on_caller = 0;
        std::atomic<int> elsewhere = 0;
    } sink;
    run_job({events_of({ordinary}), 200}, fake_lanes(GENERATE(1, 4)), sink);
    CHECK(sink.on_caller == 200);
    CHECK(sink.elsewhere == 0);
}

TEST_CASE("a lane's failure ends the job") {
    const auto events = events_of({ordinary, ordinary, fatal});
    notebook sink;
    const job endless{events, INT64_MAX, {}, 1, GENERATE(1U, 2U)};
    CHECK_THROWS_WITH(run_job(endless, fake_lanes(3), sink), "lane failed");
}

TEST_CASE("a time limit ends an endless job, and what was started is finished") {
    notebook sink;
    const auto started = run_job(
        {events_of({ordinary}), INT64_MAX, std::chrono::milliseconds(5), 2}, fake_lanes(2), sink);
    CHECK(sink.notes.size() == started);
}
