// A run's script, in the shape in which it is played again.
#pragma once

#include <filesystem>
#include <map>
#include <set>
#include <utility>
#include <variant>
#include <vector>

#include "simulator/machine/script.hpp"
#include "simulator/paging/layout.hpp"

namespace tune {

namespace script = sim::script;
namespace paging = sim::paging;
using paging::pages_around;

using allocation_id = std::uint32_t;
using allocation_set = std::set<allocation_id>;

inline constexpr std::uint32_t no_place = -1;

// A stream's id in the script, or for a device's legacy stream, a number below zero.
using stream_key = std::int64_t;
constexpr stream_key legacy_stream(int device) {
    return -1 - device;
}

struct birth {
    script::allocated made;
    std::uint32_t place;      // that was passed just before
    bool is_followed = true;  // if not, it only takes up room among the others
};

struct host_code {
    struct touch {
        std::uint64_t after_ns;
        script::touched page;
    };
    std::vector<touch> touches;
};

// One of the program's own.
struct given_hint {
    script::hinted asked;
    std::uint32_t place;
    stream_key stream = 0;
};

// A kernel, a copy or the like.
struct stream_work {
    stream_key stream = 0;
    int device = 0;
    sim::engine engine = sim::engine::none;
    std::uint64_t duration_ns = 0;  // with all pages in place
    double share = 1;
    bool is_kernel = false;
    bool is_branch = false;  // of a graph, so that any wait may be for it
    paging::pace pace = {};
    std::vector<script::page_used> uses = {};
    std::vector<paging::visit> visits = {};  // in order of time; a tag is an index of `uses`
    std::vector<script::priced> prices = {};

    // How much longer it takes if these of its uses are across the bus.
    std::uint64_t remote_ns(const std::vector<bool>& is_remote, double bytes_per_ns) const;
};

struct ordering {
    trace::order_kind kind;
    stream_key stream;
    std::uint32_t event;
};

struct passing {
    std::uint32_t place;
    std::uint32_t index;  // among that place's passes
};

struct step {
    std::uint64_t after_ns = 0;  // of host code
    std::variant<script::room_changed, birth, script::released, host_code, given_hint, stream_work,
                 ordering, passing>
        action;
};

// What a probe saw.
struct pass {
    std::size_t step;
    int device;
    std::vector<script::seen> values;
};

struct recording {
    script::began machine = {};
    std::vector<step> steps;
    std::map<allocation_id, script::allocated> allocations;
    std::map<std::uint32_t, std::vector<pass>> passes;  // by place, but for those retired
    std::map<std::uint32_t, script::stream_made> streams;
    bool is_cut_short = false;

    stream_key key_of(std::uint32_t stream) const;
    int device_of(stream_key key) const { return key < 0 ? -1 - key : streams.at(key).device; }

    // True if new work in either waits for what the other already has.
    bool are_ordered(stream_key one, stream_key other) const;
    bool is_blocking(stream_key stream) const {
        return stream < 0 || !streams.at(stream).is_non_blocking;
    }
};

recording read_recording(const std::filesystem::path& file);

// The same run, as if all other allocations were always where they are needed.
std::vector<step> steps_with_only(const recording& run, const allocation_set& kept);

template <typename... Cases>
struct overloaded : Cases... {
    using Cases::operator()...;
};
template <typename... Cases>
overloaded(Cases...) -> overloaded<Cases...>;

}  // namespace tune
