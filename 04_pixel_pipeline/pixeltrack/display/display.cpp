#include "pixeltrack/display/display.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <tuple>

#include "page/page.hpp"
#include "pixeltrack/display/helix.hpp"
#include "pixeltrack/display/panel.hpp"

namespace pixeltrack {
namespace {

// Every rule names the display, since a page that holds one inline shares its styles. Kinds of
// track differ in width and dashes too, for those who cannot tell the colours apart.
constexpr std::string_view style_sheet = R"(
.event{--paper:#fff;--frame:#f7f8fa;--ink:#1b2230;--muted:#5b6576;--rule:#c9cfd9;--hit:#8791a1;
  --track:#1668c4;--leading:#d9480f;font:13px system-ui,sans-serif;fill:var(--ink);
  background:var(--paper)}
@media (prefers-color-scheme:dark){.event{--paper:#10141b;--frame:#090c11;--ink:#e8ecf3;
  --muted:#9aa5b6;--rule:#343d4c;--hit:#707d92;--track:#55b0ff;--leading:#ffb02e}}
.event .paper{fill:var(--paper)}
.event .frame{fill:var(--frame);stroke:var(--rule)}
.event .title{font-size:22px;font-weight:600}
.event .heading{font-size:15px;font-weight:600}
.event .muted{fill:var(--muted)}
.event .middle{text-anchor:middle}
.event .end{text-anchor:end}
.event .label{stroke:var(--frame);stroke-width:4;stroke-linejoin:round;paint-order:stroke}
.event path,.event circle{fill:none;stroke-linecap:round;stroke-linejoin:round}
.event .tick,.event .guide{stroke:var(--rule)}
.event .hit{stroke:var(--hit);stroke-width:1.5;opacity:.8}
.event .used{stroke:var(--ink);stroke-width:2.2;opacity:.85}
.event .track{stroke:var(--track);stroke-width:.8;opacity:var(--strength)}
.event .stray{stroke:var(--muted);stroke-width:.8;stroke-dasharray:2 4;opacity:var(--strength)}
.event .leading{stroke:var(--leading);stroke-width:1.7}
.event .vertex{fill:var(--paper);stroke:var(--ink);stroke-width:1.3}
.event .first{fill:var(--leading);stroke:var(--ink);stroke-width:1.3}
)";

// Nominal places, for the guides behind the hits.
constexpr std::array barrel_radii_cm = {2.9, 6.8, 10.9, 16.0};
constexpr std::array disk_distances_cm = {32.0, 39.5, 49.0};
constexpr double barrel_half_length_cm = 26.7;

// In the order of drawing, which puts the leading vertex's tracks on top.
enum track_kind : std::uint8_t { without_vertex, of_other_vertex, of_leading_vertex };
constexpr std::array track_styles = {"stray", "track", "leading"};

struct drawn_track {
    helix path;
    float arc_cm;  // to the last hit
    float side;    // in a side view: 1 above the beam, or -1 below
    track_kind kind;
};

// What all three views show.
struct scene {
    std::vector<drawn_track> tracks;
    std::vector<spot> used_across;  // the tracks' hits
    std::vector<spot> used_from_side;
    std::vector<vertex> vertices;  // the leading one first
};

spot across(const vector3& point) {
    return {point.x, point.y};
}

spot from_side(const vector3& point, float side) {
    return {point.z, std::copysign(std::hypot(point.x, point.y), side)};
}

bool can_be_drawn(const track& candidate, std::size_t hit_count) {
    if (candidate.hit_count < 1 || candidate.hit_count > max_hits_per_track) return false;
    return helix(candidate.fit).is_finite() &&
           std::ranges::max(std::span(candidate.hits).first(candidate.hit_count)) < hit_count;
}

scene scene_of(const event_products& products) {
    scene found;
    const auto has_place = [](const vertex& each) { return std::isfinite(each.z); };
    std::ranges::copy_if(products.vertices, std::back_inserter(found.vertices), has_place);
    const auto leading =
        std::ranges::find_if(products.vertices, has_place) - products.vertices.begin();

    for (const track& each : products.tracks) {
        if (each.quality != track_quality::good) continue;
        if (!can_be_drawn(each, products.hits.size())) continue;
        // A track that curls through y = 0 keeps to one side, and takes its hits with it.
        const vector3& last = products.hits[each.hits[each.hit_count - 1]].position;
        const float side = std::copysign(1.0F, last.y);
        const helix path(each.fit);
        const track_kind kind = each.vertex < 0          ? without_vertex
                                : each.vertex == leading ? of_leading_vertex
                                                         : of_other_vertex;
        found.tracks.push_back({path, path.arc_to(last), side, kind});
        for (const std::uint32_t index : std::span(each.hits).first(each.hit_count)) {
            found.used_across.push_back(across(products.hits[index].position));
            found.used_from_side.push_back(from_side(products.hits[index].position, side));
        }
    }
    // Back ends list tracks in different orders, and should still give the same file.
    std::ranges::sort(found.tracks, {}, [](const drawn_track& each) {
        return std::tuple(each.kind, each.path.at(0).z, each.path.at(0).x);
    });
    return found;
}

// Draws each track up to its last hit or to `most_arc_cm`, as seen across the beam or from the
// side.
void draw_tracks(panel& view, const scene& event, bool is_side_view, float most_arc_cm = 100) {
    for (const drawn_track& each : event.tracks) {
        const float arc = std::fmin(each.arc_cm, most_arc_cm);
        // One parabola follows half a radian of a circle closely.
        const float turn = std::fmin(std::fabs(each.path.turn_over(arc)), 4.0F);
        const int steps = 2 * (1 + static_cast<int>(turn / 0.5F));
        std::vector<spot> spots;
        for (int step = 0; step <= steps; ++step) {
            const vector3 point = each.path.at(arc * step / steps);
            spots.push_back(is_side_view ? from_side(point, each.side) : across(point));
        }
        view.curve(spots, track_styles[each.kind]);
    }
}

std::string describe(const vertex& found) {
    return fmt::format("z = {:.2f} cm, {} tracks", found.z,
                       std::int64_t{1} + found.degrees_of_freedom);
}

void draw_vertices(panel& view, const scene& event, double radius_pixels) {
    for (std::size_t i = event.vertices.size(); i-- > 0;) {
        const vertex& each = event.vertices[i];
        view.diamond({each.z, 0}, i == 0 ? 1.6 * radius_pixels : radius_pixels,
                     i == 0 ? "first" : "vertex", describe(each));
    }
}

std::string transverse_view(const event_products& products, const scene& event) {
    panel view({-17.5, 17.5, 70, 570}, {-17.5, 17.5, 650, 150});
    for (const double radius : barrel_radii_cm) view.ring(radius, "guide");
    std::vector<spot> hits;
    hits.reserve(products.hits.size());
    for (const hit& each : products.hits) hits.push_back(across(each.position));
    view.dots(hits, "hit");
    draw_tracks(view, event, false);
    view.dots(event.used_across, "used");
    if (!event.vertices.empty()) view.diamond({0, 0}, 6, "first", "All vertices lie on the beam");
    return view.framed("Across the beam", "the magnet bends slow particles most", "x (cm)",
                       "y (cm)");
}

std::string side_view(const event_products& products, const scene& event) {
    panel view({-55, 55, 70, 1170}, {-19, 19, 1115, 735});
    for (const double side : {-1, 1}) {
        for (const double radius : barrel_radii_cm) {
            view.line({-barrel_half_length_cm, side * radius},
                      {barrel_half_length_cm, side * radius}, "guide");
        }
        for (const double z : disk_distances_cm) {
            for (const double end : {-z, z})
                view.line({end, side * 4.5}, {end, side * 16}, "guide");
        }
    }
    std::vector<spot> hits;
    hits.reserve(products.hits.size());
    for (const hit& each : products.hits) hits.push_back(from_side(each.position, each.position.y));
    view.dots(hits, "hit");
    draw_tracks(view, event, true);
    view.dots(event.used_from_side, "used");
    draw_vertices(view, event, 3);
    view.label({0, 17.8}, "four barrel layers", "muted middle");
    for (const double z : {-40, 40}) view.label({z, 17.8}, "three disks", "muted middle");
    return view.framed("From the side",
                       "r is the distance from the beam, drawn downwards where y &lt; 0",
                       "z, along the beam (cm)", "r (cm)");
}

std::string beam_view(const scene& event) {
    double reach_cm = event.vertices.empty() ? 10 : 2;
    for (const vertex& each : event.vertices) reach_cm = std::fmax(reach_cm, std::fabs(each.z));
    reach_cm = std::fmin(std::ceil(reach_cm + 1), 55);

    constexpr double height_cm = 0.7;
    panel view({-reach_cm, reach_cm, 650, 1170}, {-height_cm, height_cm, 650, 150});
    view.line({-reach_cm, 0}, {reach_cm, 0}, "guide");
    draw_tracks(view, event, true, 1.1 * height_cm);
    draw_vertices(view, event, 4.5);
    return view.framed("Close to the beam",
                       event.vertices.empty() ? "no vertex was found"
                                              : "leading vertex: " + describe(event.vertices[0]),
                       "z, along the beam (cm)", "r (cm), stretched");
}

std::string legend() {
    struct entry {
        int x;
        std::string_view style;
        std::string shape;
        std::string_view text;
    };
    const std::string dots = "M3 0h0m5 -4h0m4 7h0m5 -5h0m5 4h0";
    const std::string curve = "M0 4q12 -9 24 -8";
    const std::array<entry, 7> entries = {{
        {70, "hit", dots, "hit"},
        {140, "used", dots, "hit on a track"},
        {280, "leading", curve, "track of the leading vertex"},
        {505, "track", curve, "of another"},
        {630, "stray", curve, "of none"},
        {735, "first", diamond_path(14, 0, 7), "leading vertex (highest sum of pT²)"},
        {1015, "vertex", diamond_path(16, 0, 4.5), "other vertex"},
    }};
    std::string svg;
    for (const entry& each : entries) {
        svg += fmt::format(
            "<g transform=\"translate({} 96)\" style=\"--strength:1\">"
            "<path class=\"{}\" d=\"{}\"/><text x=\"31\" y=\"4\">{}</text></g>\n",
            each.x, each.style, each.shape, each.text);
    }
    return svg;
}

std::string counted(std::size_t count, std::string_view one, std::string_view many) {
    std::string digits = std::to_string(count);
    for (auto at = std::ssize(digits) - 3; at > 0; at -= 3) digits.insert(at, ",");
    return fmt::format("{} {}", digits, count == 1 ? one : many);
}

std::string counts_in_words(const event_products& products, const scene& event) {
    const std::size_t good = count_good(products.tracks);
    std::string text =
        fmt::format("{} · {} of {} · {}", counted(products.hits.size(), "hit", "hits"),
                    counted(good, "good track", "good tracks"),
                    counted(products.tracks.size(), "candidate", "candidates"),
                    counted(products.vertices.size(), "vertex", "vertices"));
    const std::size_t tracks_lost = good - event.tracks.size();
    const std::size_t vertices_lost = products.vertices.size() - event.vertices.size();
    if (tracks_lost + vertices_lost > 0) {
        text += fmt::format(" · not drawn, for want of a position: {} and {}",
                            counted(tracks_lost, "track", "tracks"),
                            counted(vertices_lost, "vertex", "vertices"));
    }
    return text;
}

}  // namespace

std::string event_display(const event_products& products, std::string_view title) {
    const scene event = scene_of(products);
    // The more tracks, the fainter each, or they would merge into a blot.
    const double strength = std::clamp(12 / std::sqrt(event.tracks.size() + 1.0), 0.2, 0.9);
    return fmt::format(
        R"(<svg xmlns="http://www.w3.org/2000/svg" class="event" viewBox="0 0 1200 1175" role="img" style="--strength:{strength:.2f}">
<title>{title}</title>
<desc>{counts}</desc>
<style>{style}</style>
<rect class="paper" width="1200" height="1175"/>
<text class="title" x="70" y="40">{title}</text>
<text class="muted" x="70" y="64" font-size="15">{counts}</text>
{legend}{views}</svg>
)",
        fmt::arg("strength", strength), fmt::arg("title", page::escaped(title)),
        fmt::arg("counts", counts_in_words(products, event)), fmt::arg("style", style_sheet),
        fmt::arg("legend", legend()),
        fmt::arg("views",
                 transverse_view(products, event) + beam_view(event) + side_view(products, event)));
}

}  // namespace pixeltrack
