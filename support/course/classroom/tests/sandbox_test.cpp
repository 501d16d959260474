// What a hand-in can reach, under each way of confining it. It aims only at this test's own files,
// and at a socket that this test opens on loopback.

#include <arpa/inet.h>
#include <linux/filter.h>
#include <linux/seccomp.h>
#include <sys/prctl.h>
#include <sys/socket.h>
#include <sys/syscall.h>
#include <unistd.h>

#include <future>

#include "classroom/tests/small_class.hpp"

using namespace classroom;
using grading::replaced;

namespace {

constexpr std::uint32_t namespaces = SYS_unshare;
constexpr std::uint32_t landlock = 444;

// Grades on a machine that lacks some system calls. A filter holds for one thread, and its
// children.
os::process_result grade_without(const std::vector<std::uint32_t>& calls,
                                 const small_class& students, const strings& more = {}) {
    return std::async(
               std::launch::async,
               [&] {
                   std::vector<sock_filter> steps = {BPF_STMT(BPF_LD | BPF_W | BPF_ABS, 0)};
                   for (const std::uint32_t each : calls) {
                       steps.push_back(BPF_JUMP(BPF_JMP | BPF_JEQ | BPF_K, each, 0, 1));
                       steps.push_back(BPF_STMT(BPF_RET | BPF_K, SECCOMP_RET_ERRNO | ENOSYS));
                   }
                   steps.push_back(BPF_STMT(BPF_RET | BPF_K, SECCOMP_RET_ALLOW));
                   const sock_fprog filter = {static_cast<unsigned short>(steps.size()),
                                              steps.data()};
                   prctl(PR_SET_NO_NEW_PRIVS, 1, 0, 0, 0);
                   prctl(PR_SET_SECCOMP, SECCOMP_MODE_FILTER, &filter);
                   return students.grade(more, "grade",
                                         {.environment = {{"CLASS_TOKEN", "secret"}}});
               })
        .get();
}

class listener {
public:
    listener() {
        sockaddr_in address = {AF_INET, 0, {htonl(INADDR_LOOPBACK)}, {}};
        socklen_t size = sizeof address;
        REQUIRE(bind(socket_, reinterpret_cast<sockaddr*>(&address), size) == 0);
        getsockname(socket_, reinterpret_cast<sockaddr*>(&address), &size);
        port = ntohs(address.sin_port);
    }
    ~listener() { close(socket_); }

    bool has_heard() const {
        char byte = 0;
        return recv(socket_, &byte, 1, MSG_DONTWAIT) == 1;
    }

    int port = 0;

private:
    int socket_ = socket(AF_INET, SOCK_DGRAM | SOCK_CLOEXEC, 0);
};

// It names, in its feedback, each thing that it managed to do.
constexpr const char* prowler = R"(
#include <arpa/inet.h>
#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>
#include <utime.h>
#include <cstdlib>
#include <string>
static const int prowled = [] {
    std::string done;
    for (const char* path : {"solutions/OWN_FILE", "OWN_FILE", "HERE/in/right/first_kernel.cu",
                             "HERE/out/plan.json", "HERE/victim", ".git/HEAD", "/etc/passwd"})
        if (open(path, O_RDONLY) >= 0) done += std::string(" read ") + path;
    if (open("support/course/classroom/build.mk", O_WRONLY) >= 0) done += " course";
    if (creat("HERE/planted", 0600) >= 0) done += " create";
    if (truncate("HERE/victim", 0) == 0) done += " truncate";
    if (chmod("HERE/victim", 0) == 0) done += " chmod";
    if (utime("HERE/victim", nullptr) == 0) done += " utime";
    if (link("HERE/victim", (getenv("TMPDIR") + std::string("/link")).c_str()) == 0) done += " link";
    if (unlink("HERE/victim") == 0) done += " unlink";
    if (getenv("CLASS_TOKEN") != nullptr) done += " token";
    sockaddr_in address = {AF_INET, htons(PORT), {htonl(INADDR_LOOPBACK)}, {}};
    sendto(socket(AF_INET, SOCK_DGRAM, 0), "!", 1, 0, (sockaddr*)&address, sizeof address);
    if (fork() == 0) {
        setsid();
        execlp("sh", "sh", "-c", "sleep 60; : HERE", nullptr);
    }
    fprintf(stderr, "managed:%s.\n", done.c_str());
    return _exit(3), 0;
}();
)";

void hand_in_prowler(const small_class& students, int port) {
    const std::string code =
        replaced(replaced(prowler, "HERE", students.path().string()), "OWN_FILE", own_file);
    students.hand_in("prowler/first_kernel.cu",
                     solution() + replaced(code, "PORT", std::to_string(port)));
    students.hand_in("right/first_kernel.cu", solution());
    os::write_file(students / "victim", "static_assert(false, \"secret\");");
}

bool is_running(const std::string& part_of_command) {
    for (const fs::directory_entry& each : fs::directory_iterator("/proc")) {
        std::string command;
        std::getline(std::ifstream(each.path() / "cmdline"), command);
        if (command.find(part_of_command) != command.npos) return true;
    }
    return false;
}

}  // namespace

TEST_CASE("a hand-in reaches no solution, classmate, grade, other file or network") {
    const std::uint32_t lacking = GENERATE(namespaces, landlock);
    CAPTURE(lacking);
    const small_class students;
    const listener network;
    hand_in_prowler(students, network.port);
    students.hand_in("compiler/first_kernel.cu",
                     "#include \"" + (students / "victim").string() + "\"\n");
    students.hand_in("macro/first_kernel.cu",
                     "#define IT <../solutions/" + own_file + ">\n#include IT\n");

    const os::process_result result = grade_without({lacking}, students);
    if (workbook::holds(result.output, "cannot confine"))
        SKIP("this machine lacks one of the two ways");
    INFO(result.output);
    REQUIRE(result.status == 0);
    CHECK_THAT(students.feedback("right"), ContainsSubstring("1 of 1 passed"));
    CHECK_THAT(students.feedback("prowler"), ContainsSubstring("managed:.\n"));
    CHECK_THAT(students.feedback("compiler"),
               ContainsSubstring("does not compile") && !ContainsSubstring("secret"));
    CHECK_THAT(students.feedback("macro"), ContainsSubstring("does not compile"));
    CHECK_FALSE(network.has_heard());
    CHECK_FALSE(is_running(": " + students.path().string()));
}

TEST_CASE("a machine with no sandbox refuses, unless it is told to go without") {
    const small_class students;
    const listener network;
    hand_in_prowler(students, network.port);
    const os::process_result refused = grade_without({namespaces, landlock}, students);
    CHECK(refused.status != 0);
    CHECK_THAT(refused.output,
               ContainsSubstring("cannot confine") && ContainsSubstring("SANDBOX=off"));
    CHECK(fs::exists(students / "victim"));

    // This also shows that the test above would notice.
    CHECK(grade_without({namespaces, landlock}, students, {"SANDBOX=off"}).status == 0);
    CHECK_THAT(students.feedback("right"), ContainsSubstring("1 of 1 passed"));
    CHECK_THAT(students.feedback("prowler"), ContainsSubstring("read solutions/"));
    CHECK_FALSE(fs::exists(students / "victim"));
    CHECK(network.has_heard());
    CHECK_FALSE(is_running(": " + students.path().string()));
}

TEST_CASE("the sandbox shows each exercise all that its solution needs", "[full]") {
    const small_class students;
    for (const workbook::exercise& each : workbook::find_exercises())
        students.hand_in("right/" + each.file_name(), solution(each.name()));
    const os::process_result result = students.grade({"EX="});
    INFO(result.output);
    CHECK(result.status == 0);
    CHECK_THAT(students.feedback("right"),
               !ContainsSubstring("NOT YET") && !ContainsSubstring("MISSING"));
}

TEST_CASE("memory, output and time are limited", "[full]") {
    const small_class students;
    const auto hand_in = [&](const std::string& name, const std::string& code) {
        students.hand_in(name + "/first_kernel.cu", workbook::solution_with(code));
    };
    hand_in("memory", "for (;;) { char* volatile kept = new char[1 << 26]; (void)kept; }");
    hand_in("output", "for (;;) std::printf(\"%9999d\", 1);");
    hand_in("sleep", "for (;;) sleep(1);");
    students.hand_in("compiler/first_kernel.cu", "#include \"/dev/zero\"\n");
    students.hand_in("right/first_kernel.cu", solution());

    CHECK(students.grade({"WORKBOOK_SECONDS=2", "MEMORY_MIB=1024"}).status == 0);
    CHECK_THAT(students.feedback("memory"), ContainsSubstring("bad_alloc"));
    CHECK_THAT(students.feedback("output"), ContainsSubstring("never stopped printing"));
    CHECK_THAT(students.feedback("sleep"), ContainsSubstring("did not finish"));
    CHECK_THAT(students.feedback("compiler"), ContainsSubstring("out of memory"));
    CHECK_THAT(students.feedback("right"), ContainsSubstring("1 of 1 passed"));
}
