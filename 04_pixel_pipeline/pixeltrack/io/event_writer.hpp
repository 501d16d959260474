// Writes raw.bin an event at a time, for data sets that are too large to hold in memory.
#pragma once

#include <filesystem>

#include "pixeltrack/data/raw_event.hpp"
#include "pixeltrack/io/binary_file.hpp"

namespace pixeltrack {

class event_writer {
public:
    explicit event_writer(const std::filesystem::path& folder) : file_(folder / "raw.bin") {}

    void write(const raw_event& event);
    void commit() { file_.commit(); }  // only now does raw.bin appear

private:
    binary_writer file_;
};

}  // namespace pixeltrack
