// Lets one program hold several cases, of which its argument picks one. That saves building each.
#pragma once

#include <cstring>

#include "require.cuh"

struct test_case {
    const char* name;
    void (*run)();
    const test_case* next;

    static inline const test_case* first = nullptr;

    test_case(const char* name, void (*run)()) : name(name), run(run), next(first) { first = this; }
};

#define CASE(name)                              \
    void name();                                \
    const test_case name##_case(#name, (name)); \
    void name()

// With no argument, runs them all.
inline int run_cases(int argc, char** argv) {
    int count = 0;
    for (const test_case* each = test_case::first; each != nullptr; each = each->next) {
        if (argc > 1 && std::strcmp(argv[1], each->name) != 0) continue;
        each->run();
        ++count;
    }
    REQUIRE(count > 0);
    return 0;
}
