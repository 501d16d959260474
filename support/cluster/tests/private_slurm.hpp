// A real Slurm of one node, for as long as the object lives. It listens on loopback only, has a key
// and a configuration of its own, and never meets a Slurm that this machine may belong to.
#pragma once

#include <sys/types.h>

#include <optional>
#include <vector>

#include "system/files.hpp"

namespace testing {

class private_slurm {
public:
    static constexpr const char* partition = "teaching";

    // Skips the test case where Slurm cannot be started. Sets SLURM_CONF for this process.
    private_slurm();

private:
    class daemon {
    public:
        daemon(const std::vector<std::string>& command, const std::filesystem::path& log);
        daemon(const daemon&) = delete;
        daemon& operator=(const daemon&) = delete;
        ~daemon();

    private:
        pid_t pid_;
    };

    void write_configuration() const;
    void wait_until(const std::vector<std::string>& command, const std::string& output) const;

    os::scratch_folder folder_;
    std::optional<daemon> munged_;
    std::optional<daemon> slurmctld_;
    std::optional<daemon> slurmd_;
};

}  // namespace testing
