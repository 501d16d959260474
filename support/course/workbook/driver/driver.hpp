// The program around a student's file. An exercise's driver defines `trials` and `run`: it makes
// the data, calls the student's functions and checks the values. The same program runs in the
// simulator and on a GPU.
#pragma once

#include <string>
#include <vector>

#include "workbook/cuda/check.hpp"
#include "workbook/driver/arrays.hpp"
#include "workbook/driver/data.hpp"

namespace driver {

struct trial {
    int size;
    int rounds = 1;
    const char* about = nullptr;  // for messages, where a size would say too little
};

// --- Defined by each exercise ---

// Run in this order. `make run` and `make profile` show the first, so make it the typical one.
extern const std::vector<trial> trials;

void run(trial chosen);

// --- For its use ---

void begin_observation();
void end_observation();

// What happens inside becomes one grading::observation. The rest of the driver is not graded.
template <typename Work>
void observe(Work&& work) {
    begin_observation();
    work();
    end_observation();
}

void start_clock();
void stop_clock();

// Inside `observe`: the modelled time is that of this work alone.
template <typename Work>
void timed(Work&& work) {
    start_clock();
    work();
    stop_clock();
}

// Each ends the program with an explanation, unless all is well. `found` is read on the host.
void expect_equal(const char* name, const float* found, const std::vector<float>& expected);
void expect_equal(const char* name, const int* found, const std::vector<int>& expected);
void expect_equal(const char* name, double found, double expected);
void expect(bool holds, const char* otherwise);

// As printf would print it.
template <typename... Values>
std::string printed(const char* format, Values... values) {
    char text[1024];
    std::snprintf(text, sizeof text, format, values...);
    return text;
}

// The same `expect`, with a message in printf's format.
template <typename... Values>
void expect(bool holds, const char* format, Values... values) {
    if (!holds) expect(false, printed(format, values...).c_str());
}

// An SVG picture of what the student's code made, which `make check` offers on a pass.
void keep_picture(const std::string& svg);

// Ends the program as "not checked here", for a reason that lies with the machine.
[[noreturn]] void skip(const char* reason);

// Does so on a GPU that cannot take page faults.
void skip_without_concurrent_access();

}  // namespace driver
