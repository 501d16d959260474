#include "pixeltrack/display/panel.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <vector>

#include "page/page.hpp"

namespace pixeltrack {
namespace {

// With a true minus sign, and none on zero.
std::string tick_text(double value) {
    return fmt::format("{}{:g}", value < 0 ? "−" : "", std::fabs(value));
}

}  // namespace

bool panel::holds(spot where) const {
    return where.across >= across_.low && where.across <= across_.high && where.up >= up_.low &&
           where.up <= up_.high;
}

void panel::dots(std::span<const spot> spots, std::string_view style) {
    std::vector<std::pair<long, long>> pixels;  // row, then column
    for (const spot each : spots) {
        if (!holds(each)) continue;
        pixels.emplace_back(std::lround(up_(each.up)), std::lround(across_(each.across)));
    }
    std::ranges::sort(pixels);
    pixels.erase(std::unique(pixels.begin(), pixels.end()), pixels.end());
    if (pixels.empty()) return;

    // A stroke of no length shows as its round cap. Steps are shorter to write than positions.
    shapes_ += fmt::format(R"(<path class="{}" d=")", style);
    std::pair<long, long> last;
    for (const auto& [y, x] : pixels) {
        shapes_ += fmt::format("m{} {}h0", x - last.second, y - last.first);
        last = {y, x};
    }
    shapes_ += "\"/>\n";
}

void panel::line(spot from, spot to, std::string_view style) {
    shapes_ += fmt::format("<path class=\"{}\" d=\"M{:.1f} {:.1f}L{:.1f} {:.1f}\"/>\n", style,
                           across_(from.across), up_(from.up), across_(to.across), up_(to.up));
}

void panel::curve(std::span<const spot> spots, std::string_view style) {
    const auto is_near = [](spot each) { return std::hypot(each.across, each.up) < 1e4; };
    if (!std::ranges::all_of(spots, is_near)) return;

    shapes_ += fmt::format(R"(<path class="{}" d="M{:.1f} {:.1f})", style, across_(spots[0].across),
                           up_(spots[0].up));
    for (; spots.size() >= 3; spots = spots.subspan(2)) {
        // A Bézier curve passes halfway between its chord and its control point.
        const spot control{2 * spots[1].across - (spots[0].across + spots[2].across) / 2,
                           2 * spots[1].up - (spots[0].up + spots[2].up) / 2};
        shapes_ += fmt::format("Q{:.1f} {:.1f} {:.1f} {:.1f}", across_(control.across),
                               up_(control.up), across_(spots[2].across), up_(spots[2].up));
    }
    shapes_ += "\"/>\n";
}

void panel::ring(double radius_cm, std::string_view style) {
    shapes_ += fmt::format("<circle class=\"{}\" cx=\"{:.1f}\" cy=\"{:.1f}\" r=\"{:.1f}\"/>\n",
                           style, across_(0), up_(0), across_(radius_cm) - across_(0));
}

void panel::diamond(spot centre, double radius_pixels, std::string_view style,
                    std::string_view tooltip) {
    if (!holds(centre)) return;
    shapes_ += fmt::format("<path class=\"{}\" d=\"{}\"><title>{}</title></path>\n", style,
                           diamond_path(across_(centre.across), up_(centre.up), radius_pixels),
                           page::escaped(tooltip));
}

void panel::label(spot where, std::string_view text, std::string_view style) {
    shapes_ += fmt::format("<text class=\"label {}\" x=\"{:.1f}\" y=\"{:.1f}\">{}</text>\n", style,
                           across_(where.across), up_(where.up) + 4, page::escaped(text));
}

std::string panel::framed(std::string_view heading, std::string_view remark,
                          std::string_view across_name, std::string_view up_name) const {
    const double left = across_.start;
    const double top = up_.end;
    const double bottom = up_.start;
    const double width = across_.end - left;
    const double height = bottom - top;
    const std::string box =
        fmt::format(R"(x="{}" y="{}" width="{}" height="{}")", left, top, width, height);

    std::string svg = fmt::format(
        "<text x=\"{}\" y=\"{}\"><tspan class=\"heading\">{}</tspan>"
        "<tspan class=\"muted\" dx=\"10\">{}</tspan></text>\n<rect class=\"frame\" {}/>\n",
        left, top - 10, heading, remark, box);
    // An inner <svg> clips with no need of an id, which a page of several displays would repeat.
    svg += fmt::format("<svg {} viewBox=\"{} {} {} {}\">\n{}</svg>\n", box, left, top, width,
                       height, shapes_);

    for (const double tick : page::ticks(across_.low, across_.high, 12)) {
        svg += fmt::format(R"(<path class="tick" d="M{0:.1f} {1}v5"/>)"
                           R"(<text class="muted middle" x="{0:.1f}" y="{2}">{3}</text>)",
                           across_(tick), bottom, bottom + 19, tick_text(tick));
    }
    for (const double tick : page::ticks(up_.low, up_.high, 8)) {
        svg += fmt::format(R"(<path class="tick" d="M{0} {1:.1f}h-5"/>)"
                           R"(<text class="muted end" x="{2}" y="{3:.1f}">{4}</text>)",
                           left, up_(tick), left - 8, up_(tick) + 4, tick_text(tick));
    }
    return svg +
           fmt::format(
               "\n<text class=\"middle\" x=\"{}\" y=\"{}\">{}</text>\n"
               "<text class=\"middle\" transform=\"translate({} {}) rotate(-90)\">{}</text>\n",
               left + width / 2, bottom + 38, across_name, left - 42, top + height / 2, up_name);
}

std::string diamond_path(double x, double y, double radius) {
    return fmt::format("M{0:.1f} {1:.1f}l{2:.1f} {2:.1f}-{2:.1f} {2:.1f}-{2:.1f}-{2:.1f}z", x,
                       y - radius, radius);
}

}  // namespace pixeltrack
