// One view of the event display: a frame with two axes, and shapes placed by their position in cm.
#pragma once

#include <span>
#include <string>
#include <string_view>

#include "page/axis.hpp"

namespace pixeltrack {

// A position in a view, in cm.
struct spot {
    double across = 0;
    double up = 0;
};

// A `style` is a list of the display's CSS classes. Later shapes cover earlier ones.
class panel {
public:
    // The frame is where the two scales put their ends. `up` starts at the bottom.
    panel(page::scale across, page::scale up) : across_(across), up_(up) {}

    // Those that would cover each other are drawn once, so a busy event stays a small file.
    void dots(std::span<const spot> spots, std::string_view style);
    void line(spot from, spot to, std::string_view style);
    // Through an odd number of spots, with a parabola for each three.
    void curve(std::span<const spot> spots, std::string_view style);
    void ring(double radius_cm, std::string_view style);
    void diamond(spot centre, double radius_pixels, std::string_view style,
                 std::string_view tooltip);
    void label(spot where, std::string_view text, std::string_view style);

    // The SVG of the shapes, cut off at the frame, with the heading and the axes.
    std::string framed(std::string_view heading, std::string_view remark,
                       std::string_view across_name, std::string_view up_name) const;

private:
    bool holds(spot where) const;

    page::scale across_;
    page::scale up_;
    std::string shapes_;
};

// The outline of a diamond, as the data of an SVG path.
std::string diamond_path(double x, double y, double radius);

}  // namespace pixeltrack
