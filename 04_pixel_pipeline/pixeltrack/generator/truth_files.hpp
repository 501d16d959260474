// Writes the truth beside a data set, as the three tables of docs/generator.md.
#pragma once

#include <array>
#include <cstddef>
#include <filesystem>

#include "pixeltrack/generator/truth.hpp"
#include "system/files.hpp"

namespace pixeltrack::generator {

inline constexpr std::array truth_file_names{"true_vertices.csv", "true_particles.csv",
                                             "true_hits.csv"};

class truth_writer {
public:
    explicit truth_writer(const std::filesystem::path& folder);

    void write(const event_truth& truth);  // of the next event
    void commit();                         // only now do the files appear

private:
    os::output_file vertices_;
    os::output_file particles_;
    os::output_file hits_;
    std::size_t event_ = 0;
};

}  // namespace pixeltrack::generator
