// How a driver tells the checker how it ended. The report goes to a file of its own, so nothing
// that the student's code prints, and no early exit, can pass for it.
#pragma once

namespace driver {

// Names the file. Without it, the report goes to standard output.
inline constexpr const char* report_variable = "WORKBOOK_REPORT";

// If this is set, the driver runs only its first trial, which is the typical one.
inline constexpr const char* first_trial_variable = "WORKBOOK_FIRST_TRIAL";

// If this is set, a simulated driver uses the kinds of memory that it would on a GPU.
inline constexpr const char* rehearsal_variable = "WORKBOOK_REHEARSAL";

// Set for a run on a GPU, to what the rehearsal used: the most bytes at once, and whether any were
// managed. The driver tries the GPU with those before it calls the student's code.
inline constexpr const char* needed_bytes_variable = "WORKBOOK_NEEDED_BYTES";
inline constexpr const char* needs_managed_variable = "WORKBOOK_NEEDS_MANAGED";

// In such a run, it notes what it learns of the GPU in a file with the report's name and this. A
// line is the name of a CUDA error that was left over at the end, or one of these.
inline constexpr const char* facts_suffix = ".gpu";
inline constexpr const char* fact_takes_faults = "takes page faults";
inline constexpr const char* fact_had_room = "had room at the end";

// A picture, if the driver makes one, has the report's name and this.
inline constexpr const char* picture_suffix = ".svg";

// Host memory that was never freed is listed under the report's name and this. A line has a trial's
// index, a number of bytes, and the calls that allocated them: places in the program, in hex.
inline constexpr const char* leaks_suffix = ".leaks";

// A report starts with one of these. The first names a trial, and stays if that does not end.
inline constexpr const char* report_running = "Running: ";
inline constexpr const char* report_right = "Right: ";
inline constexpr const char* report_wrong = "Wrong: ";
inline constexpr const char* report_skipped = "Skipped: ";
inline constexpr const char* report_cannot_run = "Cannot run: ";

// The name of an observation's NVTX range: its trial's index, size and rounds. What the trial is
// about follows, after a colon, if it says.
inline constexpr const char* range_format = "workbook trial %d size %d rounds %d";

// A range is written only when it ends, so this mark shows where its records begin.
inline constexpr const char* opening_mark = "workbook opens";

}  // namespace driver
