#include <sys/wait.h>
#include <unistd.h>

#include <array>
#include <csignal>

#include "testing/testing.hpp"

using namespace std::chrono_literals;

TEST_CASE("a process's two streams and its status come back") {
    const auto result = os::run({"sh", "-c", "echo out; echo err >&2; exit 3"});
    CHECK(result.output == "out\n");
    CHECK(result.errors == "err\n");
    CHECK(result.status == 3);
    CHECK(os::run({"sh", "-c", "kill -9 $$"}).status == 128 + 9);
}

TEST_CASE("arguments stay text") {
    CHECK(os::run({"printf", "%s", "$(echo no); 'a b'"}).output == "$(echo no); 'a b'");
}

TEST_CASE("a process gets the environment and the folder asked for") {
    const os::scratch_folder folder;
    os::write_file(folder / "here", "found");
    const auto result = os::run(
        {"sh", "-c", "echo $ADDED ${HOME-unset} $(cat here)"},
        {.environment = {{"ADDED", "yes"}, {"HOME", std::nullopt}}, .directory = folder.path()});
    CHECK(result.output == "yes unset found\n");
}

TEST_CASE("a process that outlasts its limit is killed") {
    const auto result = os::run({"sleep", "600"}, {.time_limit = 20ms});
    CHECK(result.timed_out);
    CHECK(result.status != 0);
}

TEST_CASE("the caller may judge a process overdue, and is told which it is") {
    pid_t judged = 0;
    const auto judge = [&](pid_t program) {
        judged = program;
        return true;
    };
    const auto result =
        os::run({"sh", "-c", "echo $$; sleep 30"}, {.time_limit = 1h, .is_overdue = judge});
    CHECK(result.timed_out);
    CHECK(result.status == 128 + SIGKILL);
    CHECK(result.output == std::to_string(judged) + "\n");
}

TEST_CASE("a callback that throws ends the process") {
    pid_t judged = 0;
    const auto judge = [&](pid_t program) -> bool {
        judged = program;
        throw std::runtime_error("no verdict");
    };
    CHECK_THROWS_WITH(os::run({"sleep", "600"}, {.time_limit = 1h, .is_overdue = judge}),
                      "no verdict");
    CHECK(kill(judged, 0) == -1);
}

TEST_CASE("a process with a limit does not outlive the one that keeps its time") {
    std::array<int, 2> ends = {};
    REQUIRE(pipe(ends.data()) == 0);
    const pid_t keeper = fork();
    REQUIRE(keeper >= 0);
    if (keeper == 0) {
        dup2(ends[1], 9);
        // The first report of progress shows that the program is being waited for.
        os::run({"sh", "-c", "sleep 20; echo survived >&9"},
                {.time_limit = 1h, .on_wait = [](auto) { raise(SIGKILL); }});
        _exit(0);
    }
    close(ends[1]);
    char first = 0;
    CHECK(read(ends[0], &first, 1) == 0);
    close(ends[0]);
    waitpid(keeper, nullptr, 0);
}

TEST_CASE("a missing program or file is named") {
    CHECK_THROWS_WITH(os::run({"no-such-program"}), ContainsSubstring("no-such-program"));
    CHECK_THROWS_WITH(os::read_file("no/such/file"), ContainsSubstring("no/such/file"));
}

TEST_CASE("an unfinished file leaves the old one alone, and nothing else behind") {
    const os::scratch_folder folder;
    os::write_file(folder / "table", "old");
    os::output_file(folder / "table").write("half of the ne");
    CHECK(os::read_file(folder / "table") == "old");
    CHECK(std::distance(fs::directory_iterator(folder.path()), {}) == 1);
}
