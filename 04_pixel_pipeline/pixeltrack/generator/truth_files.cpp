#include "pixeltrack/generator/truth_files.hpp"

#include <fmt/format.h>

namespace pixeltrack::generator {

truth_writer::truth_writer(const std::filesystem::path& folder)
    : vertices_(folder / truth_file_names[0]),
      particles_(folder / truth_file_names[1]),
      hits_(folder / truth_file_names[2]) {
    for (os::output_file* file : {&vertices_, &particles_, &hits_}) {
        file->write("# pixeltrack truth, version 1\n");
    }
    vertices_.write("event,vertex,x,y,z\n");
    particles_.write("event,particle,vertex,charge,pt,eta,phi\n");
    hits_.write("event,particle,module,row,col,xl,yl\n");
}

void truth_writer::write(const event_truth& truth) {
    for (int index = 0; const auto& [x, y, z] : truth.vertices) {
        vertices_.write(fmt::format("{},{},{:.6f},{:.6f},{:.6f}\n", event_, index++, x, y, z));
    }
    for (int index = 0; const auto& [vertex, charge, pt, eta, phi] : truth.particles) {
        particles_.write(fmt::format("{},{},{},{},{:.6f},{:.6f},{:.6f}\n", event_, index++, vertex,
                                     charge, pt, eta, phi));
    }
    for (const auto& [particle, module, row, column, x, y] : truth.hits) {
        hits_.write(fmt::format("{},{},{},{},{},{:.6f},{:.6f}\n", event_, particle, module, row,
                                column, x, y));
    }
    ++event_;
}

void truth_writer::commit() {
    for (os::output_file* file : {&vertices_, &particles_, &hits_}) file->commit();
}

}  // namespace pixeltrack::generator
