#include "pixeltrack/app/dump.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>

#include "pixeltrack/cpu/reconstruct.hpp"
#include "pixeltrack/physics/quality.hpp"

namespace pixeltrack {
namespace {

// One event's rows of one table.
struct rows {
    std::string prefix;
    std::string text = {};

    template <class... values>
    void add(fmt::format_string<values...> format, values&&... cells) {
        text += prefix;
        fmt::format_to(std::back_inserter(text), format, std::forward<values>(cells)...);
        text += '\n';
    }
};

void list_counts(const event_products& made, rows& out) {
    const expected_counts counts = counts_of(made);
    out.add("{},{},{},{},{},{},{}", counts.modules, counts.digis, counts.clusters, counts.tracks,
            counts.vertices, count_good(made.tracks), made.errors.size());
}

void list_digis(const event_products& made, rows& out) {
    // The table numbers clusters within their module.
    std::vector<int> first_hit(module_count);
    for (int i = std::ssize(made.hits) - 1; i >= 0; --i) first_hit[made.hits[i].module] = i;

    for (std::size_t i = 0; i < made.digis.size(); ++i) {
        const digi pixel = made.digis[i];
        if (pixel.module == no_module) continue;
        const int hit = made.hit_of_digi[i];
        const int cluster = pixel.masked ? -2 : hit == no_hit ? -1 : hit - first_hit[pixel.module];
        out.add("{},{},{},{},{},{}", pixel.module, pixel.row, int{pixel.column}, pixel.adc,
                pixel.charge, cluster);
    }
}

void list_hits(const event_products& made, rows& out) {
    for (const hit& h : made.hits) {
        out.add("{},{:.6f},{:.6f},{:.6f},{:.6f},{:.6f},{:.6f},{:.6f},{},{},{}", h.module, h.local_x,
                h.local_y, h.x_error, h.y_error, h.position.x, h.position.y, h.position.z, h.charge,
                h.x_size, h.y_size);
    }
}

std::string fit_cells(const track& candidate) {
    if (!candidate.fitted) return ",,,,,,";
    const track_fit& fit = candidate.fit;
    return fmt::format("{:.6g},{:.6f},{:.6f},{:.6f},{:.6f},{},{:.6g}", pt_of(fit), eta_of(fit),
                       fit.phi, fit.tip, fit.zip, fit.charge_over_pt > 0 ? 1 : -1, fit.chi2);
}

void list_tracks(const event_products& made, rows& out) {
    constexpr int hit_columns = 5;
    std::vector<track> sorted = made.tracks;
    std::sort(sorted.begin(), sorted.end(), has_earlier_hits);
    for (const track& candidate : sorted) {
        std::string hits;
        for (int i = 0; i < hit_columns; ++i) {
            hits += i < candidate.hit_count ? fmt::format(",{}", candidate.hits[i]) : ",";
        }
        out.add("{},{},{}{}", static_cast<int>(candidate.quality), candidate.hit_count,
                fit_cells(candidate), hits);
    }
}

void list_vertices(const event_products& made, rows& out) {
    for (const vertex& v : made.vertices) {
        out.add("{:.6f},{:.6g},{:.6g},{},{:.6g}", v.z, v.weight, v.chi2, v.degrees_of_freedom,
                v.sum_pt2);
    }
}

void list_errors(const event_products& made, rows& out) {
    for (const readout_error& error : made.errors) {
        out.add("{},{:#010x},{},{:#010x}", error.fed, error.word, error.type, error.detector_id);
    }
}

struct table {
    const char* file;
    const char* columns;
    void (*list)(const event_products&, rows&);
};

constexpr std::array tables = {
    table{"counts.csv", "modules,digis,clusters,tracks,vertices,good_tracks,errors", list_counts},
    table{"digis.csv", "module,row,col,adc,charge,cluster", list_digis},
    table{"hits.csv", "module,xl,yl,xerr,yerr,x,y,z,charge,xsize,ysize", list_hits},
    table{"tracks.csv", "quality,nhits,pt,eta,phi,tip,zip,charge,chi2,h0,h1,h2,h3,h4", list_tracks},
    table{"vertices.csv", "z,weight,chi2,ndof,sumpt2", list_vertices},
    table{"errors.csv", "fed,word,type,rawid", list_errors},
};

// counts.csv has its event column even for a single event.
bool has_event_column(const table& each, bool several_events) {
    return several_events || each.list == list_counts;
}

}  // namespace

dump_writer::dump_writer(const std::filesystem::path& folder, bool several_events)
    : folder_(folder), several_events_(several_events) {
    for (const table& each : tables) {
        files_.push_back(std::make_unique<os::output_file>(folder / each.file));
        files_.back()->write(fmt::format(
            "{}{}\n", has_event_column(each, several_events) ? "event," : "", each.columns));
    }
}

void dump_writer::add(std::uint64_t event, std::optional<event_products> products) {
    std::vector<std::string> texts;
    for (const table& each : tables) {
        rows out{has_event_column(each, several_events_) ? fmt::format("{},", event) : ""};
        if (products) each.list(*products, out);
        texts.push_back(std::move(out.text));
    }

    const std::lock_guard lock(mutex_);
    has_errors_ = has_errors_ || (products && !products->errors.empty());
    early_[event] = std::move(texts);
    while (const auto next = early_.extract(next_event_)) {
        for (std::size_t i = 0; i < tables.size(); ++i) files_[i]->write(next.mapped()[i]);
        ++next_event_;
    }
}

void dump_writer::commit() {
    for (std::size_t i = 0; i < tables.size(); ++i) {
        if (tables[i].list != list_errors || has_errors_) {
            files_[i]->commit();
        } else {
            std::filesystem::remove(folder_ / tables[i].file);  // an earlier dump's
        }
    }
}

}  // namespace pixeltrack
