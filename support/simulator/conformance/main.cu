// With PROBE=name in its environment, runs that probe. With none, runs each in turn, and so prints
// a whole recording. With an argument, only lists them.

#include <sys/wait.h>
#include <unistd.h>

#include <map>
#include <string>

#include "probe.cuh"

namespace {

std::map<std::string, const probe*>& probes() {
    static std::map<std::string, const probe*> all;
    return all;
}

// As a new program, so that static objects are made afresh too.
void run_alone(const probe& chosen, char** arguments) {
    constexpr unsigned patience_s = 60;
    const pid_t child = fork();
    if (child == 0) {
        setenv("PROBE", chosen.name, 1);
        alarm(patience_s);
        execv("/proc/self/exe", arguments);
        _exit(127);
    }
    int status = 0;
    waitpid(child, &status, 0);
    if (status == 0) return;
    see("exit status", WIFEXITED(status) ? WEXITSTATUS(status) : 128 + WTERMSIG(status));
}

}  // namespace

probe::probe(const char* name, const char* cause, void (*run)())
    : name(name), cause(cause), run(run) {
    probes()[name] = this;
}

int main(int argc, char** argv) {
    std::setvbuf(stdout, nullptr, _IOLBF, 0);  // a probe may crash, or fork
    if (const char* name = std::getenv("PROBE")) {
        probes().at(name)->run();
        return 0;
    }
    for (const auto& [name, each] : probes()) {
        std::printf("\n[%s]%s%s\n", each->name, *each->cause != '\0' ? " " : "", each->cause);
        if (argc == 1) run_alone(*each, argv);
    }
}
