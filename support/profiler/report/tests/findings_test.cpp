// Every figure of every finding, on generated programs, against sums taken straight from the trace.

#include <fmt/format.h>

#include <algorithm>
#include <map>
#include <random>
#include <set>
#include <utility>

#include "report/analysis/wording.hpp"
#include "report/tests/mock.hpp"
#include "text/numbers.hpp"
#include "trace/schema.hpp"

namespace generated {

constexpr int program_count = 8;

// Arrays of many sizes, so that some share pages and blocks, and a loop of steps, each on its line.
std::string function_for(unsigned seed) {
    std::mt19937 random(seed);
    constexpr std::array sizes = {1, 300, 9000, 70'000, 200'000, 300'000, 330'000};
    std::string text = fmt::format("void run_{}() {{\n", seed);
    std::vector<int> counts;
    for (int i = 0; i < 6; ++i) {
        counts.push_back(sizes[random() % sizes.size()]);
        text += fmt::format("float* a{} = managed({});\n", i, counts[i]);
    }
    text += "for (int round = 0; round < 3; ++round) {\n";
    constexpr std::array steps = {
        "sum_up(a{0}, {1});",
        "sum = a{0}[0] + a{2}[0];",
        "for (int i = 0; i < {1}; i += 500) sum = a{0}[i];",
        "for (int i = 0; i < {1}; i += 500) a{0}[i] = 1;",
        "gather<<<1, 32>>>(a{0}, {1}, a{2}); cudaDeviceSynchronize();",
        "add<<<1, 32>>>(a{0}, {1}); cudaDeviceSynchronize();",
        "move(a{0}, {1}, cudaMemLocationTypeDevice);",
        "cudaMemAdvise(a{0}, 4 * {1}, cudaMemAdviseSetPreferredLocation, host);",
        "cudaMemcpy(spare, a{0}, 4 * {1}, cudaMemcpyDefault);"};
    for (int i = 0; i < 16; ++i) {
        const unsigned step = random() % steps.size();
        const unsigned array = random() % counts.size();
        const unsigned other = (array + 1 + random() % (counts.size() - 1)) % counts.size();
        text += fmt::format(fmt::runtime(steps[step]), array, counts[array], other) + "\n";
    }
    return text + "}\n}\n";
}

std::string source() {
    std::string text = R"(
        volatile float sum;
        float spare[330000];
        const cudaMemLocation host = {cudaMemLocationTypeHost};
        float* managed(int n) {
            float* p;
            cudaMallocManaged(&p, 4 * n);
            for (int i = 0; i < n; ++i) p[i] = 0;
            return p;
        }
        void sum_up(float* x, int n) { for (int i = 0; i < n; i += 100) sum = x[i]; }
        void move(float* x, int n, cudaMemLocationType to) {
            cudaMemPrefetchAsync(x, 4 * n, {to}, 0);
            cudaDeviceSynchronize();
        }
        __global__ void add(float* x, int n) { for (int i = threadIdx.x; i < n; i += 96) ++x[i]; }
        __global__ void gather(float* x, int n, float* total) {
            for (int i = threadIdx.x; i < n; i += 960)
                atomicAdd(total, x[i]);
        }
        )";
    std::string choices;
    for (int seed = 0; seed < program_count; ++seed) {
        text += function_for(seed);
        choices += fmt::format("if (atoi(words[1]) == {0}) run_{0}();\n", seed);
    }
    return text + "int main(int, char** words) {\n" + choices + "}\n";
}

// The trace, read with none of the report's code.
class witness {
public:
    explicit witness(const std::vector<trace::record>& records) : records_(records) {
        for (const auto& each : trace::all_of<trace::site>(records))
            lines_[each.id] = each.frames.empty() ? 0 : each.frames[0].line;
        for (const auto& each : trace::all_of<trace::allocation>(records))
            names_[each.id] = each.name;
    }

    // What one line did to these arrays. A cause is a word of the trace's, or "copy".
    report::flow sum(int line, const std::set<std::string>& arrays, const std::string& cause,
                     int to, const std::string& culprit) {
        report::flow sum;
        const auto is_meant = [&](std::uint32_t site, std::uint32_t allocation) {
            return lines_[site] == line && arrays.contains(names_[allocation]);
        };
        for (const auto& each : trace::all_of<trace::paging>(records_)) {
            if (!is_meant(each.site, each.allocation) || trace::name_of(each.cause) != cause ||
                each.to != to || names_[each.culprit] != culprit || !is_transfer(each.effect)) {
                continue;
            }
            sum.size_bytes += each.size_bytes;
            sum.cost_ns += each.cost_ns;
        }
        for (const auto& each : trace::all_of<trace::faults>(records_)) {
            if (!is_meant(each.site, each.allocation) || cause != "fault" || each.processor != to ||
                !culprit.empty()) {
                continue;
            }
            sum.fault_count += each.count;
            sum.cost_ns += each.cost_ns;
        }
        for (const auto& each : trace::all_of<trace::copy>(records_)) {
            if (cause != "copy" || each.to != to || each.from == to ||
                !is_meant(each.call.site, each.source.allocation)) {
                continue;
            }
            sum.size_bytes += each.size_bytes;
            sum.cost_ns += each.call.end_ns - each.call.start_ns;
        }
        const std::vector<trace::kernel> launches = trace::all_of<trace::kernel>(records_);
        for (const auto& each : trace::all_of<trace::usage>(records_)) {
            for (const trace::kernel& launch : launches) {
                if (cause == "remote" && launch.call.id == each.during &&
                    is_meant(launch.call.site, each.allocation)) {
                    sum.size_bytes += each.remote_bytes;
                }
            }
        }
        return sum;
    }

    // How often the byte that moved most did so.
    std::uint64_t crossings(const std::string& array) {
        std::vector<trace::extent> trips;
        for (const auto& each : trace::all_of<trace::paging>(records_)) {
            if (names_[each.allocation] == array && is_transfer(each.effect))
                trips.insert(trips.end(), each.extents.begin(), each.extents.end());
        }
        for (const auto& each : trace::all_of<trace::copy>(records_)) {
            if (names_[each.source.allocation] == array && each.from != each.to)
                trips.push_back({0, each.size_bytes});
        }
        std::ptrdiff_t most = 0;
        for (const trace::extent& trip : trips) {
            most = std::max(most, std::ranges::count_if(trips, [&](const trace::extent& other) {
                                return other[0] <= trip[0] && trip[0] < other[1];
                            }));
        }
        return most;
    }

    // True if a kernel wrote to it between the records of its first and last transfers.
    bool is_written_on_its_travels(const std::string& array) {
        bool has_moved = false;
        bool is_written = false;
        for (const trace::record& each : records_) {
            if (const auto* used = std::get_if<trace::usage>(&each)) {
                const bool writes = names_[used->allocation] == array && used->pages_written != 0;
                is_written |= writes && has_moved && used->during != 0;
            }
            const auto* paged = std::get_if<trace::paging>(&each);
            if (paged == nullptr || names_[paged->allocation] != array ||
                !is_transfer(paged->effect))
                continue;
            if (is_written) return true;
            has_moved |= paged->during != 0;
        }
        return false;
    }

    // The arrays are packed in their order, so two of one block have no large one between them.
    bool may_share_a_block(const std::string& one, const std::string& other) const {
        std::uint64_t gap_bytes = 0;
        for (const auto& each : trace::all_of<trace::allocation>(records_)) {
            const bool is_large = each.size_bytes > 1 << 20;
            if (is_large && (each.name == one || each.name == other)) return false;
            if (!is_large && std::min(one, other) < each.name && each.name < std::max(one, other))
                gap_bytes += each.size_bytes;
        }
        return gap_bytes < 2 << 20;
    }

private:
    const std::vector<trace::record>& records_;
    std::map<std::uint32_t, int> lines_;
    std::map<std::uint32_t, std::string> names_;
};

void check_charge(witness& truth, const report::history& past, const report::charge& part,
                  const std::string& words) {
    using report::reason;
    const std::map<reason, std::string> causes = {
        {reason::copy, "copy"},         {reason::fault, "fault"},
        {reason::neighbour, "fault"},   {reason::prefetch, "prefetch"},
        {reason::eviction, "eviction"}, {reason::launch, "launch"},
        {reason::advice, "advice"},     {reason::counter, "access_counter"},
        {reason::remote, "remote"}};
    std::set<std::string> arrays;
    for (const std::size_t each : part.arrays) arrays.insert(past.arrays[each].name);
    const std::string culprit = part.sum.culprit == 0 ? "" : past.arrays[part.sum.culprit].name;
    const report::flow real = truth.sum(past.places[part.sum.place].line, arrays,
                                        causes.at(part.sum.why), part.sum.to, culprit);
    CAPTURE(words);
    CHECK(part.sum.size_bytes == real.size_bytes);
    CHECK(part.sum.fault_count == real.fault_count);
    if (part.sum.why != reason::remote) CHECK(part.sum.cost_ns == real.cost_ns);
    if (real.size_bytes != 0)
        CHECK_THAT(words, ContainsSubstring(text::format_bytes(real.size_bytes)));
    if (real.fault_count != 0) CHECK(words.starts_with(text::counted(real.fault_count, "fault")));
    if (culprit.empty()) return;
    CHECK_THAT(words, ContainsSubstring(culprit + " took"));
    for (const std::string& each : arrays) CHECK(truth.may_share_a_block(culprit, each));
}

// Returns the kinds of finding that it has seen.
std::set<report::finding_kind> check_findings(const std::vector<trace::record>& records) {
    using enum report::finding_kind;
    witness truth(records);
    const report::history past = report::history_of(records);
    const std::vector<report::account> accounts = report::accounts_of(past);
    std::set<report::finding_kind> kinds;
    std::uint64_t last_ns = UINT64_MAX;
    std::uint64_t total_ns = 0;
    std::uint64_t fault_count = 0;
    for (const report::finding& each : report::ranked_findings(past, accounts)) {
        kinds.insert(each.kind);
        if (each.charges.empty()) continue;
        const report::worded_finding worded = report::put_into_words(
            past, accounts, each, [](const std::string& name) { return name; }, 1000);
        CAPTURE(worded.headline, worded.comment);
        report::flow sum;
        for (std::size_t i = 0; i < each.charges.size(); ++i) {
            check_charge(truth, past, each.charges[i], worded.lines.at(i).text);
            CHECK(worded.lines[i].place == each.charges[i].sum.place);
            CHECK(worded.lines[i].seconds == 1e-9 * each.charges[i].sum.cost_ns);
            sum += each.charges[i].sum;
        }
        CHECK(worded.seconds == 1e-9 * sum.cost_ns);
        CHECK(sum.cost_ns <= std::exchange(last_ns, sum.cost_ns));
        total_ns += sum.cost_ns;
        fault_count += sum.fault_count;
        if (sum.size_bytes != 0 && each.kind != unused) {
            CHECK_THAT(worded.headline + worded.comment,
                       ContainsSubstring(text::format_bytes(sum.size_bytes)));
        }
        if (each.kind != ping_pong && each.kind != repeated) continue;
        for (const std::size_t array : each.arrays)
            CHECK(!(each.is_read_only && truth.is_written_on_its_travels(past.arrays[array].name)));
        std::uint64_t crossings = 0;
        for (const std::size_t array : each.arrays)
            crossings = std::max(crossings, truth.crossings(past.arrays[array].name));
        CHECK_THAT(worded.headline, ContainsSubstring(fmt::format(" {} times", crossings)));
    }
    CHECK(fault_count == past.totals.cpu_faults + past.totals.gpu_faults);
    CHECK(total_ns <= past.end_ns);
    return kinds;
}

std::vector<trace::record> trace_of(const os::scratch_folder& folder, const std::string& argument,
                                    const std::string& platform = "linux",
                                    const std::string& memory = "1G") {
    os::process_options options;
    options.environment = {
        {"SIM_TRACE", folder / "trace"}, {"SIM_PLATFORM", platform}, {"SIM_DEVICE_MEMORY", memory}};
    testing::passed(os::run({folder / "a.out", argument}, options));
    return trace::read(folder / "trace");
}

void build(const os::scratch_folder& folder, const std::string& text) {
    os::write_file(folder / "a.cu", text);
    testing::passed(os::run({testing::build_folder() / "bin/simcc", "-O1", "a.cu"},
                            {.directory = folder.path()}));
}

}  // namespace generated

TEST_CASE("every figure in a finding follows from the trace", "[findings]") {
    const os::scratch_folder folder;
    generated::build(folder, generated::source());
    std::set<report::finding_kind> kinds;
    for (int seed = 0; seed < generated::program_count; ++seed) {
        for (const auto& [platform, memory] :
             {std::pair("linux", "1G"), std::pair("linux", "2M"), std::pair("grace", "1G")}) {
            CAPTURE(seed, platform, memory);
            kinds.merge(generated::check_findings(
                generated::trace_of(folder, std::to_string(seed), platform, memory)));
        }
    }
    using enum report::finding_kind;
    for (const auto each : {evictions, passengers, ping_pong, gpu_faults, first_touch, remote}) {
        CAPTURE(each);
        CHECK(kinds.contains(each));
    }
}

TEST_CASE("the terminal names the neighbour that drags an array along", "[findings]") {
    const os::scratch_folder folder;
    generated::build(folder, R"(
        __global__ void add(float* a, float* b, float* c) { *c += ++*b + *a; }
        int main() {
            float *far, *near, *hidden;
            cudaMallocManaged(&far, 2 << 20);
            cudaMallocManaged(&near, 4);
            cudaMallocManaged(&hidden, 4);
            *far = *near = *hidden = 0;
            volatile float sum = 0;
            for (int i = 0; i < 3; ++i) {
                add<<<1, 1>>>(far, near, hidden);
                cudaDeviceSynchronize();
                sum = *far + *near;
            }
        })");
    generated::trace_of(folder, "");
    const std::string text = report::findings_text(folder / "trace", "", {9, 9});
    CHECK_THAT(text,
               ContainsSubstring("`near` dragged `hidden` along.") &&
                   ContainsSubstring("a.cu:13: faults on `near` took 12 B of `hidden` along"));
    CHECK_THAT(text, ContainsSubstring("unused space") && ContainsSubstring("ReadMostly"));
}

TEST_CASE("an array is not said to be only read if the host fetches it to write", "[findings]") {
    for (const bool writes : {false, true}) {
        std::vector<trace::record> records = mock::ping_pong("grid", 2);
        const auto second_launch = records.begin() + 7;
        records.insert(second_launch, {trace::usage{2, 1, 1}, trace::usage{0, 1, !writes, writes}});
        const report::history past = report::history_of(records);
        CHECK(report::ranked_findings(past, report::accounts_of(past)).at(0).is_read_only ==
              !writes);
    }
}

TEST_CASE("arrays that are alive together never share a name", "[findings]") {
    const auto made = [](std::uint32_t id, std::uint32_t site, const char* name) {
        return trace::allocation{.call = {.id = id, .site = site}, .id = id, .name = name};
    };
    const std::vector<trace::record> records = {made(1, 1, "p"),
                                                made(2, 2, "p"),
                                                made(3, 2, "p"),
                                                made(4, 3, ""),
                                                made(5, 4, ""),
                                                trace::site{1, {{"a.cu", 2}, {"a.cu", 7}}},
                                                trace::site{2, {{"a.cu", 2}, {"a.cu", 8}}},
                                                trace::site{3, {{"a.cu", 9}}},
                                                trace::site{4, {{"a.cu", 9}}}};
    strings names;
    for (const report::array& each : report::history_of(records).arrays) names.push_back(each.name);
    CHECK(names == strings{"unnamed memory", "p (a.cu:7)", "p (a.cu:8)", "memory from a.cu:9",
                           "memory from a.cu:9 (2)"});
}

TEST_CASE("a window counts only the allocations that are alive in it", "[findings]") {
    const auto made = [](std::uint32_t id, std::uint64_t call) {
        return trace::allocation{.call = {.id = call}, .id = id, .name = "norm", .size_bytes = 4};
    };
    const std::vector<trace::record> records = {made(1, 1),
                                                trace::release{{.id = 2}, 1},
                                                made(2, 4),
                                                trace::release{{.id = 5}, 2},
                                                trace::range{{.id = 3}, "trial", 5},
                                                made(3, 6)};
    CHECK(report::history_of(records, "trial").arrays.at(1).count == 1);
    CHECK(report::history_of(records).arrays.at(1).count == 3);
}

TEST_CASE("faults before the program starts its clock are a cold start", "[findings]") {
    std::vector<trace::record> records = mock::ping_pong("grid", 3);
    for (trace::record& each : records) {
        if (auto* taken = std::get_if<trace::faults>(&each))
            taken->cost_ns = taken->time_ns < 1000 ? 400 : 50;
    }
    records.insert(records.end() - 1,
                   trace::range{.call = {.start_ns = 1000}, .name = "clock starts"});
    const os::scratch_folder folder;
    mock::write_trace(folder / "trace", records);
    CHECK_THAT(
        report::findings_text(folder / "trace"),
        ContainsSubstring("1.0 us  `grid` crossed") && ContainsSubstring("0.8 us came before"));
}

TEST_CASE("the terminal names thrashing, which no finding's bytes show", "[findings]") {
    using enum trace::driver_event_kind;
    std::vector<trace::record> records = mock::ping_pong("grid", 3);
    records.insert(records.end() - 1, {trace::driver_event{10, 1, thrashing, 4096},
                                       trace::driver_event{30, 1, throttling, 0, 90}});
    const os::scratch_folder folder;
    mock::write_trace(folder / "trace", records);
    CHECK_THAT(report::findings_text(folder / "trace"),
               ContainsSubstring("saw pages thrash 1 time. It made one side wait 1 time."));
}

TEST_CASE("a measured fault's time does not count its migration twice", "[findings]") {
    std::vector<trace::record> records = mock::ping_pong("grid", 2);
    records.front() = trace::header{.source = trace::origin::measured};
    const report::history past = report::history_of(records);
    // In each round the GPU's fault and migration cover 400 ns, and the host's 100 and 150.
    CHECK(report::ranked_findings(past, report::accounts_of(past)).at(0).sum.cost_ns == 1300);
}

TEST_CASE("instances of one template are different kernels", "[findings]") {
    trace::kernel_totals kernels;
    for (const char* each : {"T = float; int n = 4", "T = int; int n = 4", "T = int; int n = 4"})
        kernels.add({.name = "add", .instance = each});
    kernels.add({.name = "fill", .instance = "T = int"});
    CHECK_THAT(kernels.table(), ContainsSubstring("add<float>           1 launch") &&
                                    ContainsSubstring("add<int>             2 launches") &&
                                    ContainsSubstring("fill                 1 launch"));
}
