// How a driver tells the checker how it ended. The report goes to a file of its own, so nothing
// that the student's code prints, and no early exit, can pass for it.
#pragma once

namespace driver {

// Names the file. Without it, the report goes to standard output.
inline constexpr const char* report_variable = "WORKBOOK_REPORT";

// If this is set, a simulated driver uses the kinds of memory that it would on a GPU.
inline constexpr const char* rehearsal_variable = "WORKBOOK_REHEARSAL";

// A picture, if the driver makes one, has the report's name and this.
inline constexpr const char* picture_suffix = ".svg";

// A report starts with one of these. The first names a trial, and stays if that does not end.
inline constexpr const char* report_running = "Running: ";
inline constexpr const char* report_right = "Right: ";
inline constexpr const char* report_wrong = "Wrong: ";
inline constexpr const char* report_skipped = "Skipped: ";

// The name of an observation's NVTX range: its trial's index, size and rounds.
inline constexpr const char* range_format = "workbook trial %d size %d rounds %d";

// A range is written only when it ends, so this mark shows where its records begin.
inline constexpr const char* opening_mark = "workbook opens";

}  // namespace driver
