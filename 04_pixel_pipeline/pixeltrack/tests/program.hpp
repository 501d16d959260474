// For tests that run pixeltrack as a user does.
#pragma once

#include "checking/odd_events.hpp"
#include "pixeltrack/cpu/reconstruct.hpp"
#include "pixeltrack/io/data_set.hpp"
#include "testing/testing.hpp"

namespace pixeltrack::tests {

inline os::process_result run(const std::string& backend, const fs::path& data, strings command,
                              const os::process_options& options = {}) {
    command.insert(command.begin(),
                   {testing::build_folder() / backend / "pixeltrack", "--data", data});
    return os::run(command, options);
}

inline std::string output_of(const os::process_result& result) {
    return testing::passed(result).output;
}

inline std::string digest_in(const std::string& output) {
    const std::string label = "Result digest: ";
    REQUIRE_THAT(output, ContainsSubstring(label));
    return output.substr(output.find(label) + label.size(), 16);
}

// Three small events, with the right counts.
struct small_data : os::scratch_folder {
    small_data() {
        write_conditions(path(), detector());
        write_events(path(), events);
        for (const raw_event& event : events)
            counts.push_back(counts_of(reconstruct(detector(), event)));
        write_expected_counts(path(), counts);
    }

    std::vector<raw_event> events{generated(2, 0), corrupted(generated(2, 1), 1), generated(1, 2)};
    std::vector<expected_counts> counts;
};

}  // namespace pixeltrack::tests
