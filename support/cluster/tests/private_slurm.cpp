#include "cluster/tests/private_slurm.hpp"
#include "testing/testing.hpp"

#include <arpa/inet.h>
#include <fcntl.h>
#include <fmt/format.h>
#include <sched.h>
#include <sys/prctl.h>
#include <sys/wait.h>
#include <unistd.h>

#include <csignal>
#include <random>
#include <thread>

namespace testing {
namespace {

std::string shell(const std::string& line) {
    const std::string output = os::run({"sh", "-c", line}).output;
    return output.substr(0, output.find('\n'));
}

std::string program(const std::string& name) {
    std::string path = shell("PATH=$PATH:/usr/sbin; command -v " + name);
    if (path.empty())
        SKIP("there is no " << name << "; install slurmctld, slurmd, slurm-client and munge");
    return path;
}

// NoInAddrAny binds to the address of the host's name, so that name must mean loopback. Root can
// give this process a name of its own.
void require_loopback_name() {
    const std::string_view name = "localhost";
    if (unshare(CLONE_NEWUTS) == 0) REQUIRE(sethostname(name.data(), name.size()) == 0);
    if (!shell("getent ahostsv4 \"$(hostname)\"").starts_with("127."))
        SKIP("this host's name is not a loopback address, so Slurm would listen on the network");
}

// The caller's own settings would lead to another cluster, account or allocation.
void forget_site() {
    strings names;
    for (char** entry = environ; *entry != nullptr; ++entry) {
        const std::string text = *entry;
        for (const char* prefix : {"SLURM", "SBATCH_", "SQUEUE_", "SINFO_", "SRUN_", "SCANCEL_"}) {
            if (text.starts_with(prefix)) names.push_back(text.substr(0, text.find('=')));
        }
    }
    for (const std::string& name : names) unsetenv(name.c_str());
}

// Two that are free now.
std::array<int, 2> free_ports() {
    std::array<int, 2> ports = {};
    const std::array sockets = {socket(AF_INET, SOCK_STREAM, 0), socket(AF_INET, SOCK_STREAM, 0)};
    for (std::size_t i = 0; i < ports.size(); ++i) {
        sockaddr_in address = {AF_INET, 0, {htonl(INADDR_LOOPBACK)}, {}};
        socklen_t size = sizeof address;
        REQUIRE(bind(sockets[i], reinterpret_cast<sockaddr*>(&address), size) == 0);
        getsockname(sockets[i], reinterpret_cast<sockaddr*>(&address), &size);
        ports[i] = ntohs(address.sin_port);
    }
    for (const int each : sockets) close(each);
    return ports;
}

}  // namespace

private_slurm::daemon::daemon(const strings& command, const fs::path& log) {
    std::vector<char*> words(command.size() + 1, nullptr);
    for (std::size_t i = 0; i < command.size(); ++i)
        words[i] = const_cast<char*>(command[i].c_str());
    pid_ = fork();
    REQUIRE(pid_ >= 0);
    if (pid_ > 0) return;
    prctl(PR_SET_PDEATHSIG, SIGTERM);  // in case the test is killed
    const int file = open(log.c_str(), O_WRONLY | O_CREAT | O_APPEND, 0600);
    dup2(file, STDOUT_FILENO);
    dup2(file, STDERR_FILENO);
    execv(words[0], words.data());
    _exit(EXIT_FAILURE);
}

private_slurm::daemon::~daemon() {
    kill(pid_, SIGTERM);
    waitpid(pid_, nullptr, 0);
}

private_slurm::private_slurm() {
    for (const char* name : {"munged", "slurmctld", "slurmd", "sbatch"}) program(name);
    require_loopback_name();
    forget_site();
    setenv("SLURM_CONF", (folder_ / "slurm.conf").c_str(), 1);
    write_configuration();

    std::string key(64, '\0');
    std::random_device random;
    for (char& each : key) each = static_cast<char>(random());
    os::write_file(folder_ / "key", key);
    fs::permissions(folder_ / "key", fs::perms::owner_read);

    // --force lets the socket be in a folder that no other user can enter.
    const std::string here = folder_.path();
    const fs::path log = folder_ / "log";
    munged_.emplace(
        std::vector{program("munged"), std::string("--foreground"), std::string("--force"),
                    "--socket=" + here + "/munge", "--key-file=" + here + "/key",
                    "--pid-file=" + here + "/munge.pid", "--seed-file=" + here + "/seed"},
        log);
    wait_until({"munge", "--no-input", "--socket=" + here + "/munge"}, "MUNGE:");
    slurmctld_.emplace(strings{program("slurmctld"), "-D", "-i"}, log);
    slurmd_.emplace(strings{program("slurmd"), "-D", "-N", "node"}, log);
    wait_until({"sinfo", "--noheader", "--format=%t"}, "idle\n");
}

void private_slurm::write_configuration() const {
    const auto [controller_port, node_port] = free_ports();
    os::write_file(
        folder_ / "slurm.conf",
        fmt::format(R"(ClusterName=private
SlurmctldHost={host}(127.0.0.1)
SlurmctldPort={controller_port}
SlurmdPort={node_port}
CommunicationParameters=NoInAddrAny,NoCtldInAddrAny
SlurmUser={user}
SlurmdUser={user}
AuthInfo=socket={here}/munge
StateSaveLocation={here}/state
SlurmdSpoolDir={here}/spool
SlurmctldPidFile={here}/slurmctld.pid
SlurmdPidFile={here}/slurmd.pid
PlugStackConfig={here}/no-plugins
ProctrackType=proctrack/linuxproc
TaskPlugin=task/none
MpiDefault=none
MailProg=/bin/true
SelectType=select/cons_tres
SelectTypeParameters=CR_CPU
SchedulerParameters=batch_sched_delay=0,sched_interval=1
SlurmdParameters=config_overrides
NodeName=node NodeHostname={host} NodeAddr=127.0.0.1 CPUs=2 RealMemory=8192
PartitionName={partition} Nodes=node
)",
                    fmt::arg("host", shell("hostname -s")), fmt::arg("user", shell("id -un")),
                    fmt::arg("here", folder_.path().string()),
                    fmt::arg("controller_port", controller_port), fmt::arg("node_port", node_port),
                    fmt::arg("partition", partition)));
    fs::create_directory(folder_ / "state");
    fs::create_directory(folder_ / "spool");
}

void private_slurm::wait_until(const strings& command, const std::string& output) const {
    using namespace std::chrono_literals;
    const auto deadline = std::chrono::steady_clock::now() + 60s;
    while (!os::run(command).output.starts_with(output)) {
        if (std::chrono::steady_clock::now() > deadline)
            FAIL("Slurm did not start:\n" << os::read_file(folder_ / "log"));
        std::this_thread::sleep_for(200ms);
    }
}

}  // namespace testing
