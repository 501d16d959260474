#include "workbook/driver/driver.hpp"

#include <oneapi/tbb/global_control.h>
#include <oneapi/tbb/task_arena.h>

#include <array>
#include <atomic>

#include "../event_slot.hpp"
#include "checking/chain.hpp"
#include "checking/differences.hpp"
#include "pixeltrack/modules/device_lane.hpp"
#include "slow_gpu.hpp"

using namespace pixeltrack;
using namespace pixeltrack::checking;

void run_events(std::span<event_slot* const> slots, tbb::task_arena& arena);

namespace {

constexpr std::size_t slot_count = 4;

// The calls for one event. The modules are in the order of module_id.
enum call { start, beam_spot, clusters, hits, tracks, vertices, fetch, report, call_count };

constexpr std::array<const char*, call_count> call_names = {
    "start_next_event()",       "run(module_id::beam_spot)",
    "run(module_id::clusters)", "run(module_id::hits)",
    "run(module_id::tracks)",   "run(module_id::vertices)",
    "fetch_results()",          "report()"};

// Calls may come from any thread, so a mistake is only noted. The slots then do nothing more.
class checked_slot final : public event_slot {
public:
    checked_slot(std::unique_ptr<lane> worker, slow_gpu& gpu)
        : lane_(std::move(worker)), gpu_(gpu) {
        done_[call::report] = true;
    }

    void assign(const raw_event& event, event_products& result) {
        events_.push_back(&event);
        results_.push_back(&result);
    }

    std::size_t reported_count() const { return reported_count_; }

    cudaStream_t stream() const override { return static_cast<device_lane&>(*lane_).stream(); }

    bool start_next_event() override {
        if (reported_count_ == events_.size()) return false;
        return attempt(start, [&] {
            for (std::atomic<bool>& each : done_) each = false;
            lane_->start({&events_[reported_count_], 1});
        });
    }

    void run(module_id module) override {
        attempt(static_cast<call>(call::beam_spot + static_cast<int>(module)),
                [&] { lane_->run(module); });
    }

    void fetch_results() override {
        attempt(fetch, [&] {
            if (!lane_->fetch_results()) gpu_.note_mistake("the checker's event did not fit");
        });
    }

    void report() override {
        attempt(call::report, [&] { *results_[reported_count_++] = lane_->products(0); });
    }

private:
    std::string objection_to(call next) const {
        const std::string name = call_names[next];
        if (slow_gpu::is_in_host_function()) {
            return "a host function called " + name +
                   "\nThat is CUDA's thread, where CUDA calls are forbidden and other streams' "
                   "host functions wait.\nOnly hand a task to the arena there.";
        }
        if (tbb::this_task_arena::current_thread_index() < 0) {
            return name + " was called from a thread that is not oneTBB's\nUse the arena's tasks.";
        }
        for (const call needed : needs_of(next)) {
            if (!done_[needed]) {
                return name + " came before " + call_names[needed] +
                       " had returned\nevent_slot.hpp gives the order.";
            }
        }
        if (next != start && done_[next]) return name + " was called twice for one event";
        if (next >= fetch && gpu_.holds(stream())) {
            return name + " came while the GPU was still busy\nIt must follow the host function.";
        }
        return "";
    }

    static std::vector<call> needs_of(call next) {
        if (next == start) return {call::report};
        if (next == clusters) return {start};
        if (next == hits) return {call::beam_spot, clusters};
        return {static_cast<call>(next - 1)};
    }

    template <class function>
    bool attempt(call next, function action) {
        if (const std::string text = objection_to(next); !text.empty()) gpu_.note_mistake(text);
        if (!gpu_.mistake().empty()) return false;
        gpu_.note_work(+1);
        backend::mark("slot begins");  // the test overlooks the application's own calls
        action();
        backend::mark("slot ends");
        done_[next] = true;
        gpu_.note_work(-1);
        return true;
    }

    std::unique_ptr<lane> lane_;
    slow_gpu& gpu_;
    std::vector<const raw_event*> events_;
    std::vector<event_products*> results_;
    std::atomic<std::size_t> reported_count_ = 0;
    std::array<std::atomic<bool>, call_count> done_ = {};
};

}  // namespace

// A trial's size is the number of threads, and its rounds are events.
const std::vector<driver::trial> driver::trials = {{1, 5, "one thread, four slots and five events"},
                                                   {3, 2, "three threads, and only two events"}};

void driver::run(trial chosen) {
    batch events;
    for (int i = 0; i < chosen.rounds; ++i) events.push_back(generated(0, i));
    std::vector<event_products> found(events.size());

    slow_gpu gpu(std::min(slot_count, events.size()), /*held_rounds=*/2);
    std::vector<std::unique_ptr<checked_slot>> owned;
    std::vector<event_slot*> slots;
    const lane_settings settings{.transfer = transfer_level::everything};
    for (auto& each : backend::make_lanes(detector(), settings, slot_count)) {
        slots.push_back(owned.emplace_back(new checked_slot(std::move(each), gpu)).get());
    }
    for (std::size_t i = 0; i < events.size(); ++i) {
        owned[i % slot_count]->assign(events[i].raw, found[i]);
    }

    const tbb::global_control limit(tbb::global_control::max_allowed_parallelism, chosen.size);
    tbb::task_arena arena(chosen.size);
    observe([&] {
        arena.execute([&] { run_events(slots, arena); });
        gpu.stop();
    });

    expect_no(gpu.mistake());
    std::size_t reported_count = 0;
    for (const auto& each : owned) reported_count += each->reported_count();
    if (reported_count != events.size()) {
        expect_no(mismatch("run_events returned before every event was reported", events.size(),
                           reported_count) +
                  "\ntasks.wait() knows only of tasks that exist. Does one, while the GPU works?");
    }
    expect_right(found, events);
}
