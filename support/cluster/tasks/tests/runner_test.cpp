// The task runner, with a job whose steps only repeat a word.

#include "tasks/runner.hpp"
#include "testing/testing.hpp"

using namespace tasks;

namespace {

class echo_job : public job {
public:
    explicit echo_job(const fs::path& folder, bool keys_are_words = false,
                      std::string kind = "echo")
        : job(store(folder)), traits_{std::move(kind), "FOLDER", keys_are_words} {}

    traits about() const override { return traits_; }
    json make_plan(words given) const override {
        return {{"words", strings(given.begin(), given.end())}};
    }
    std::vector<task> adopt(const json& plan) override {
        word_by_key_.clear();
        std::vector<task> listed;
        for (const std::string& word : plan.at("words").get<strings>()) {
            const std::string key =
                traits_.reuses_results ? word : std::to_string(listed.size() + 1);
            word_by_key_[key] = word;
            listed.push_back({word, false, 1, {key}});
        }
        return listed;
    }
    json run_step(const std::string& key) const override {
        ran.push_back(word_by_key_.at(key));
        if (meanwhile) meanwhile();
        return {{"word", word_by_key_.at(key)}};
    }
    bool is_final(const json& result) const override { return result.at("word") != "fails"; }
    std::string progress(const std::string& key, const json&) const override { return key; }
    bool gather() override {
        std::string all;
        for (const auto& [key, word] : word_by_key_) {
            const std::optional<json> result = home.read_result(key);
            all += (result ? result->at("word").get<std::string>() : "?") + " ";
        }
        os::write_file(home / "out", all);
        return true;
    }
    std::vector<fs::path> outputs() const override { return {home / "out"}; }

    // Returns the words that had to be run.
    strings do_all(const strings& given) {
        ran.clear();
        runner steps(*this);
        steps.take_folder();
        steps.plan(given, /*again=*/true);
        steps.run_remaining(1);
        steps.gather();
        return ran;
    }

    mutable strings ran;
    std::function<void()> meanwhile;

private:
    traits traits_;
    std::map<std::string, std::string> word_by_key_;
};

}  // namespace

TEST_CASE("an interrupted job leaves the last outputs, and goes on from where it was") {
    const os::scratch_folder folder;
    echo_job work(folder.path());
    work.do_all({"a", "b"});
    work.meanwhile = [&] {
        if (work.ran.size() == 2) throw std::runtime_error("Ctrl-C");
    };
    CHECK_THROWS(work.do_all({"c", "d", "e"}));
    CHECK(os::read_file(folder / "out") == "a b ");

    work.meanwhile = nullptr;
    CHECK(work.do_all({"c", "d", "e"}) == strings{"d", "e"});
    CHECK(os::read_file(folder / "out") == "c d e ");
    CHECK(os::read_file(folder / "earlier/1/out") == "a b ");
    CHECK_FALSE(fs::exists(folder / "earlier/2"));
}

TEST_CASE("a finished job starts afresh, and a failed or damaged step is tried again") {
    const os::scratch_folder folder;
    echo_job work(folder.path());
    work.do_all({"a", "b"});
    CHECK(work.do_all({"a", "b"}) == strings{"a", "b"});
    work.do_all({"a", "fails", "c"});
    os::write_file(folder / "tasks/3.json", "{\"wo");
    CHECK(work.do_all({"a", "fails", "c"}) == strings{"fails", "c"});

    // Nothing says whose the results are once the plan is unreadable.
    os::write_file(folder / "plan.json", "{");
    CHECK(work.do_all({"x", "fails"}) == strings{"x", "fails"});
    CHECK(os::read_file(folder / "earlier/3/out") == "a fails c ");
}

TEST_CASE("results whose keys say what they are outlive their plan, and are run once") {
    const os::scratch_folder folder;
    echo_job work(folder.path(), /*keys_are_words=*/true);
    CHECK(work.do_all({"a", "b", "a"}) == strings{"a", "b"});
    CHECK(work.do_all({"a", "b", "a"}).empty());
    CHECK(work.do_all({"c", "b"}) == strings{"c"});
    CHECK(work.do_all({"a"}).empty());
}

TEST_CASE("an output that was corrected by hand is kept, and no earlier run is overwritten") {
    const os::scratch_folder folder;
    echo_job work(folder.path(), /*keys_are_words=*/true);
    for (const char* word : {"a", "b", "c"}) work.do_all({word});
    fs::remove_all(folder / "earlier/1");
    os::write_file(folder / "out", "corrected");
    work.do_all({"c"});
    CHECK(os::read_file(folder / "earlier/2/out") == "b ");
    CHECK(os::read_file(folder / "earlier/3/out") == "corrected");
}

TEST_CASE("nobody plans in a folder that is in use") {
    const os::scratch_folder folder;
    echo_job first(folder.path());
    echo_job second(folder.path());
    first.meanwhile = [&] {
        CHECK_THROWS_WITH(second.do_all({"b"}), ContainsSubstring("Another make echo"));
    };
    first.do_all({"a"});

    // A task of a job array holds less, since its fellows run at the same time.
    first.meanwhile = [&] {
        CHECK_THROWS_WITH(second.do_all({"b"}), ContainsSubstring("still running"));
    };
    runner task(first);
    task.load();
    CHECK(task.run_task(0));
    CHECK(os::read_file(folder / "out") == "a ");
}

TEST_CASE("where locks do not work, a result still never lands in another plan") {
    const os::scratch_folder folder;
    echo_job first(folder.path());
    first.meanwhile = [&] {
        for (const char* name : {".lock", ".running"}) fs::remove(folder / name);
        echo_job(folder.path()).do_all({"b"});
    };
    CHECK_THROWS_WITH(first.do_all({"a"}), ContainsSubstring("planned anew"));
    CHECK(store(folder.path()).read_result("1")->at("word") == "b");
    CHECK(os::read_file(folder / "out") == "b ");
}

TEST_CASE("another job's folder, or a later version's, is left alone") {
    const os::scratch_folder folder;
    echo_job(folder.path()).do_all({"a"});
    CHECK_THROWS_WITH(echo_job(folder.path(), false, "other").do_all({"b"}),
                      ContainsSubstring("belongs to make echo"));
    os::write_file(folder / "plan.json", R"({"format_version": 2})");
    CHECK_THROWS_WITH(echo_job(folder.path()).do_all({"b"}), ContainsSubstring("later version"));
    CHECK(os::read_file(folder / "out") == "a ");
}
