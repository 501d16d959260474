// A copy of the Makefiles with one tiny component, so that a test can build from nothing.
#pragma once

#include "testing/testing.hpp"

namespace testing {

class small_tree : public os::scratch_folder {
public:
    small_tree() {
        fs::create_directories(path() / "support");
        for (const char* part : {"Makefile", "support/make", "01_basics/Makefile"}) {
            fs::create_directories((path() / part).parent_path());
            fs::copy(root_folder() / part, path() / part);
        }
        fs::remove(path() / "support/make/build.mk");
        // Neither the libraries nor the real nvcc are under test here.
        script("bin/nvcc", "true");
        script("support/make/deps.sh", "true");
        os::write_file(path() / "support/make/common.hpp", "");
        os::write_file(path() / "support/demo/value.hpp", "constexpr int value = 1;\n");
        os::write_file(path() / "support/demo/demo.cpp",
                       "#include \"demo/value.hpp\"\nint main() { return value; }\n");
        os::write_file(
            path() / "support/demo/build.mk",
            "demo: $(call host_objects,support/demo/demo.cpp)\n"
            "$(BUILD)/bin/demo: $(call host_objects,support/demo/demo.cpp) $(LINK_HOST)\n"
            "\t$(subst -lfmt,,$(link_host))\n"
            "answer: $(BUILD)/bin/demo ; @$<; echo The value is $$?\n"
            "there: ; @$(launch) sh -c 'echo $$MANAGED Make*'\n"
            "show: ; @echo \"$(STAGE)|$(DATA)|$(backend_reason)|$(CUDA_ARCH)\"\n");
    }

    void script(const std::string& name, const std::string& body) const {
        write_script(path() / name, body);
    }

    // Stand-ins for nvidia-smi and for nvcc 13. An empty capability means no driver.
    void pretend_gpu(const std::string& capability, const std::string& driver = "13.0") const {
        script("bin/nvidia-smi",
               capability.empty()
                   ? "exit 9"
                   : "[ $# = 0 ] && echo 'CUDA Version: " + driver + "' || echo " + capability);
        script("bin/nvcc",
               "[ $1 = --version ] && echo 'release 13.0, V13.0.1' || printf 'sm_75\\nsm_86\\n'");
    }

    os::process_result make(strings command, const std::string& folder = ".") const {
        command.insert(command.begin(), "make");
        const std::string search = (path() / "bin").string() + ":" + std::getenv("PATH");
        os::process_options options{{{"PATH", search}}, path() / folder};
        for (const char* name :
             {"NVCC", "CUDA_ARCH", "CUDA_VISIBLE_DEVICES", "DEPS", "MAKEFLAGS", "LAUNCH",
              "WORKBOOK_SITE", "WORKBOOK_HOME", "WORKBOOK_MODULES", "BASH_FUNC_module%%"}) {
            options.environment[name] = std::nullopt;
        }
        return os::run(command, options);
    }

    bool compiles(const strings& command) const {
        return passed(make(command)).output.find("demo.cpp") != std::string::npos;
    }

    std::string complaint(const strings& command) const {
        const auto result = make(command);
        CHECK(result.status != 0);
        return result.errors;
    }
};

}  // namespace testing
