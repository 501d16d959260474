// What the search found, as code and in the course's words.
#pragma once

#include "tune/search/search.hpp"
#include "tune/simulated_run.hpp"
#include "tune/source/edits.hpp"

namespace tune {

// These two are in calls.cpp. source/helpers.cuh has the functions that the code calls.
edits edits_for(const plan& changes, const std::deque<target>& targets, bool is_coherent);
std::vector<std::string> tuned_texts(const program& whole, const edits& changes);  // of each file

struct explained_edit {
    std::string file;
    int line;
    std::string how;                 // such as "add before this line"
    std::vector<std::string> calls;  // as they stand in the tuned copy
};

// Changes of one kind.
struct explained_change {
    std::string title;
    std::string reason;
    std::vector<explained_edit> edits;
};

struct explainer {
    const program& whole;
    const recording& run;
    const data_flows& flows;
    const std::deque<target>& targets;
    const simulated_run& written;

    std::vector<explained_change> explain(const plan& changes) const;

    // What holds the program back that no hint can cure, and what would. `best` is the tuned
    // program's run, or else the user's.
    std::vector<std::string> remarks(const search_result& found, const simulated_run& best) const;
};

}  // namespace tune
