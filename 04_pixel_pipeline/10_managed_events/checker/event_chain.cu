#include <map>
#include <optional>

#include "event_chain_owner.hpp"
#include "pixeltrack/modules/batch_plan.hpp"
#include "pixeltrack/physics/framing.hpp"

namespace pixeltrack {
namespace {

class chain_context final : public step_context {
public:
    explicit chain_context(const vector3& beam) : beam_(beam) {}

    void use(cudaStream_t stream) { stream_ = stream; }
    cudaStream_t stream() const override { return stream_; }
    const vector3& beam() const { return beam_; }

private:
    std::byte* scratch_bytes(std::string_view name, std::size_t size_bytes) override {
        memory::buffer<std::byte>& held = buffers_[std::string(name)];
        if (held.size() < size_bytes) {
            held = {memory::variant::explicit_copies, memory::usage::device_only, 2 * size_bytes,
                    std::string(name)};
        }
        return held.device();
    }

    vector3 beam_;
    cudaStream_t stream_ = nullptr;
    std::map<std::string, memory::buffer<std::byte>> buffers_;
};

std::optional<chain_context> current;

// Small inputs travel as a kernel's arguments, so that every transfer is the caller's.
__global__ void begin_event(event_counts* counts, std::uint32_t word_count, vector3* beam,
                            vector3 position) {
    *counts = {};
    counts->digi_starts[1] = word_count;
    *beam = position;
}

}  // namespace

chain_scope::chain_scope(const beam_spot& beam) {
    current.emplace(beam.position);
}

chain_scope::~chain_scope() {
    current.reset();
}

packed_event packed(const conditions& setup, const raw_event& event) {
    packed_event made;
    for (const fed_words& board : words_by_fed(setup.feds, event)) {
        const auto first = static_cast<std::uint32_t>(made.words.size());
        made.words.insert(made.words.end(), board.words.begin(), board.words.end());
        made.segments.push_back(
            {{first, static_cast<std::uint32_t>(made.words.size())}, board.fed});
    }
    return made;
}

void queue_steps(const event_arrays& a, const condition_views& tables, cudaStream_t stream) {
    chain_context& context = current.value();
    context.use(stream);
    list_sizes room = room_planner().plan(a.word_count, 1);
    room.hits = std::min(room.hits, max_hits);
    room.tracks = std::min(room.tracks, max_tracks);

    event_counts* counts = a.counts;
    auto* beam = context.scratch<vector3>("beam spot", 1);
    begin_event<<<1, 1, 0, stream>>>(counts, a.word_count, beam, context.beam());
    memory::check(cudaGetLastError(), "launching begin_event");

    const append_list<readout_error> errors{context.scratch<readout_error>("errors", room.errors),
                                            room.errors, &counts->errors};
    const per_event<digi> digis{a.digis, a.word_count, counts->digi_starts, 1};
    const per_event<cluster> clusters{context.scratch<cluster>("clusters", room.hits), room.hits,
                                      counts->hit_starts, 1};
    const per_event<hit> hits{a.hits, room.hits, counts->hit_starts, 1};
    const append_list<doublet> doublets{context.scratch<doublet>("doublets", room.doublets),
                                        room.doublets, &counts->doublets};
    const per_event<track> tracks{a.tracks, room.tracks, counts->track_starts, 1};
    const append_list<vertex> vertices{a.vertices, max_vertices, &counts->vertices};
    auto* hit_of_digi = context.scratch<std::int32_t>("hit of digi", a.word_count);
    auto* ending_on = context.scratch<index_range>("doublets ending on hit", room.hits);

    steps::unpack(
        {a.words, a.segments, a.segment_count, tables.cabling, tables.gains, a.digis, errors},
        context);
    steps::find_clusters({digis, clusters, hit_of_digi, &counts->active_modules}, context);
    steps::make_hits({clusters, tables.geometry, beam, a.hits}, context);
    steps::find_doublets({hits, doublets, ending_on}, context);
    steps::find_ntuplets({hits, doublets, ending_on, tracks, &counts->links, room.links}, context);
    steps::fit_tracks({hits, tables.geometry.modules, tracks}, context);
    steps::judge_quality({hits, tracks, &counts->good_tracks}, context);
    steps::find_vertices({tracks, vertices, &counts->first_vertex, &counts->event_vertices},
                         context);
}

}  // namespace pixeltrack
