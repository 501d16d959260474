// The last step of a check: the same program on a real GPU, whose own troubles must never count
// against the student.

#include <algorithm>
#include <array>

#include "trace/file.hpp"
#include "workbook/grading/text.hpp"
#include "workbook/loop/check.hpp"

namespace workbook {
namespace {

using grading::ending;
using grading::holds;
using grading::outcome;

// No kernel or call of a student's causes these.
constexpr std::array machine_errors = {
    "cudaErrorDevicesUnavailable",    "cudaErrorECCUncorrectable",
    "cudaErrorNvlinkUncorrectable",   "cudaErrorNoKernelImageForDevice",
    "cudaErrorUnsupportedPtxVersion", "cudaErrorCallRequiresNewerDriver",
    "cudaErrorDeviceNotLicensed",     "cudaErrorMpsRpcFailure"};

struct needs {
    std::uint64_t peak_bytes = 0;  // of device and managed memory
    bool has_managed = false;
};

step not_run(const std::string& reason) {
    return {grade::pass, grading::indented("note  not run on the GPU: " + reason)};
}

[[noreturn]] void blame_gpu(const std::string& explanation) {
    throw grading::cannot_run(explanation +
                              "nvidia-smi shows the GPU's state and who else uses it. BACKEND=sim "
                              "checks without the GPU.");
}

// A simulated run with the kinds of memory that a GPU would get. The graded runs may have been cut
// short on purpose, or been given managed memory only to expose their traffic.
outcome rehearse(const exercise& chosen, const builder& built, grading::machine settings = {}) {
    settings.merge(grading::machine_of(chosen.checker()));
    settings[driver::rehearsal_variable] = "1";
    return grading::run_program(built.program(target::sim), settings);
}

needs needs_of(const exercise& chosen, const builder& built) {
    rehearse(chosen, built);
    needs found;
    std::map<std::uint32_t, std::uint64_t> sizes_bytes;
    std::uint64_t held_bytes = 0;
    for (const trace::record& each : trace::read(grading::trace_of(built.program(target::sim)))) {
        if (const auto* made = std::get_if<trace::allocation>(&each)) {
            const bool is_managed = made->kind == trace::memory_kind::managed;
            if (!is_managed && made->kind != trace::memory_kind::device) continue;
            found.has_managed |= is_managed;
            sizes_bytes[made->id] = made->size_bytes;
            held_bytes += made->size_bytes;
            found.peak_bytes = std::max(found.peak_bytes, held_bytes);
        } else if (const auto* freed = std::get_if<trace::release>(&each)) {
            held_bytes -= sizes_bytes[freed->allocation];
        }
    }
    return found;
}

outcome run_on_gpu(const builder& built, const needs& needed) {
    grading::machine settings = {
        {driver::needed_bytes_variable, std::to_string(needed.peak_bytes)}};
    if (needed.has_managed) settings[driver::needs_managed_variable] = "1";
    if (const std::string prefix = grading::variable("WORKBOOK_LAUNCH"); !prefix.empty())
        settings["WORKBOOK_LAUNCH"] = prefix;
    return grading::run_program(built.program(target::gpu), settings);
}

// The simulator has passed this program, so a failure may well be the GPU's.
step judge_failure(const exercise& chosen, const builder& built, const outcome& result) {
    const std::string facts =
        grading::report_from(built.program(target::gpu), driver::facts_suffix);
    const std::string signs = result.errors + facts;
    for (const char* error : machine_errors) {
        if (holds(signs, error)) blame_gpu(std::string("The GPU failed, with ") + error + ".\n");
    }
    if (holds(signs, "cudaErrorMemoryAllocation") && !holds(facts, driver::fact_had_room))
        blame_gpu("The GPU ran out of memory during the check.\n");

    // Such a GPU only crashes, where the simulator can name the line.
    if (!holds(facts, driver::fact_takes_faults)) {
        const outcome on_wsl = rehearse(chosen, built, {{"SIM_PLATFORM", "wsl"}});
        if (on_wsl.ending == ending::stopped || on_wsl.ending == ending::wrong) {
            step explained = refusal(
                "it fails on this GPU, which cannot take page faults, as under WSL. The "
                "simulator's wsl platform says why:",
                built.tidied(on_wsl.explanation));
            explained.lines +=
                "  To see that again: SIM_PLATFORM=wsl make run BACKEND=sim EX=" + chosen.name() +
                "\n";
            return explained;
        }
    }
    if (holds(result.errors, "cudaErrorNotSupported"))
        return not_run("it refuses a call that other GPUs take (cudaErrorNotSupported)");
    return refusal("on the GPU:", built.tidied(result.explanation));
}

}  // namespace

step check_on_gpu(const exercise& chosen, const builder& built) {
    if (const fs::path reason = chosen.checker() / "simulator_only"; fs::exists(reason))
        return not_run(read_source(reason));
    if (grading::machine_of(chosen.checker()).contains("SIM_DEVICE_MEMORY"))
        return not_run("filling a real card would disturb its other users");
    const needs needed = needs_of(chosen, built);
    if (needed.has_managed && grading::variable("MANAGED") == "off")
        return not_run("it uses managed memory, and MANAGED=off");

    if (const auto complaint = built.build(target::gpu))
        return refusal("nvcc does not build it for this GPU", *complaint);

    const outcome result = run_on_gpu(built, needed);
    if (result.ending == ending::right)
        return {grade::pass, "  ok    the results are right on the GPU too\n"};
    if (result.ending == ending::skipped) return not_run(result.explanation);
    if (result.ending == ending::unable) blame_gpu(result.explanation);
    return judge_failure(chosen, built, result);
}

}  // namespace workbook
