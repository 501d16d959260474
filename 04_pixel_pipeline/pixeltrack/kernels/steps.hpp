// The eight steps, as the modules call them. Each is one function in one .cu file, so that another
// version of a step can be linked in its place.
//
// A step queues kernels on its context's stream and returns at once. Every pointer is to device
// memory. The `starts` and counts that a step is to fill in begin at zero; its other outputs begin
// with any contents.
#pragma once

#include "pixeltrack/data/products.hpp"
#include "pixeltrack/kernels/arrays.hpp"
#include "pixeltrack/kernels/step_context.hpp"
#include "pixeltrack/physics/calibration.hpp"
#include "pixeltrack/physics/hit_position.hpp"

namespace pixeltrack::steps {

// The words that one board sent for one event.
struct fed_segment {
    index_range words;
    std::uint32_t fed = 0;
    std::uint32_t padding = 0;  // named, so that every byte that is uploaded has been written
};

struct unpack_arrays {
    // in
    const std::uint32_t* words;
    const fed_segment* segments;
    std::uint32_t segment_count;
    const cabling_slot* cabling;
    gain_view gains;
    // out
    digi* digis;                        // by word
    append_list<readout_error> errors;  // their positions count from the batch's first word
};
void unpack(const unpack_arrays& arrays, step_context& context);

struct cluster_arrays {
    // in
    per_event<digi> digis;  // always fits
    // out
    per_event<cluster> clusters;          // those that pass the charge cut, in the order of hits
    std::int32_t* hit_of_digi;            // by digi; an index within its event, or no_hit
    std::uint32_t* active_module_counts;  // by event
};
void find_clusters(const cluster_arrays& arrays, step_context& context);

struct hit_arrays {
    // in
    per_event<cluster> clusters;
    geometry_view geometry;
    const vector3* beam;
    // out
    hit* hits;  // by cluster
};
void make_hits(const hit_arrays& arrays, step_context& context);

struct doublet_arrays {
    // in
    per_event<hit> hits;
    // out
    append_list<doublet> doublets;  // their hit indices count through the whole batch
    index_range* ending_on;         // by hit: the doublets that end on it, which lie together
};
void find_doublets(const doublet_arrays& arrays, step_context& context);

struct ntuplet_arrays {
    // in
    per_event<hit> hits;
    append_list<doublet> doublets;
    const index_range* ending_on;
    // out
    per_event<track> tracks;    // in any order within an event; each is `bad` or `duplicate`
    std::uint32_t* link_count;  // if above link_capacity, the tracks may be incomplete
    std::uint32_t link_capacity;
};
void find_ntuplets(const ntuplet_arrays& arrays, step_context& context);

struct fit_arrays {
    // in
    per_event<hit> hits;
    const module_geometry* modules;
    // in and out: each track that is no duplicate is fitted
    per_event<track> tracks;
};
void fit_tracks(const fit_arrays& arrays, step_context& context);

struct quality_arrays {
    // in
    per_event<hit> hits;
    // in and out: each track gets its final quality
    per_event<track> tracks;
    // out
    std::uint32_t* good_counts;  // by event
};
void judge_quality(const quality_arrays& arrays, step_context& context);

struct vertex_arrays {
    // in and out: each track gets its vertex
    per_event<track> tracks;
    // out
    append_list<vertex> vertices;
    std::uint32_t* first_vertex;  // by event: its vertices lie together, in their final order
    std::uint32_t* vertex_counts;
};
void find_vertices(const vertex_arrays& arrays, step_context& context);

}  // namespace pixeltrack::steps
