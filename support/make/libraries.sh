# shellcheck shell=bash
# The libraries that the workbook needs, and how to tell whether one works.
# Sourced by deps.sh and doctor.sh, which set `cxx` and `deps` first.
# shellcheck disable=SC2034,SC2154

# name | conda-forge | Debian and Ubuntu | Fedora | header | condition on it | link flag
readonly libraries=(
    "oneTBB|tbb-devel|libtbb-dev|tbb-devel|oneapi/tbb/version.h|TBB_VERSION_MAJOR >= 2021|-ltbb"
    "Catch2 v3|catch2|libcatch2-dev|catch-devel|catch2/catch_version_macros.hpp|CATCH_VERSION_MAJOR == 3 && CATCH_VERSION_MINOR >= 3|-lCatch2"
    "Boost.Context|libboost-devel|libboost-context-dev|boost-devel|boost/version.hpp|BOOST_VERSION >= 107400|-lboost_context"
    "fmt|fmt|libfmt-dev|fmt-devel|fmt/core.h|FMT_VERSION >= 90000|-lfmt"
    "CLI11|cli11|libcli11-dev|cli11-devel|CLI/Version.hpp|CLI11_VERSION_MAJOR >= 2|"
    "nlohmann-json|nlohmann_json|nlohmann-json3-dev|json-devel|nlohmann/json_fwd.hpp|1|"
    "Eigen|eigen|libeigen3-dev|eigen3-devel|eigen3/Eigen/Core|EIGEN_VERSION_AT_LEAST(3, 4, 0)|"
)

# Only an instructor needs these, to read hand-ins.
readonly classroom_libraries=(
    "libarchive|libarchive|libarchive-dev|libarchive-devel|archive.h|ARCHIVE_VERSION_NUMBER >= 3003000|-larchive"
    "yaml-cpp|yaml-cpp|libyaml-cpp-dev|yaml-cpp-devel|yaml-cpp/binary.h|1|-lyaml-cpp"
)

# Thrust and libcu++ for the simulator. All else works without it. The simulator replaces some of
# its inner headers, so no other release will do. Its folder is on no include path but simcc's, so
# nvcc keeps its own.
readonly cccl="CCCL|cccl=3.2|||cccl/cuda/std/__cccl/version.h|CCCL_VERSION / 1000 == 3002|"

# field LIBRARY N
field() { cut -d'|' -f"$2" <<<"$1"; }

# Succeeds if the program on standard input builds, with any extra flags given.
builds() {
    local flags=()
    [[ -d $deps/include ]] && flags=(-isystem "$deps/include" -L"$deps/lib")
    "$cxx" -std=c++20 "${flags[@]}" -x c++ - -o /dev/null "$@" 2>/dev/null
}

compiler_works() {
    builds <<<$'#include <source_location>\n#include <span>\nint main() { std::source_location::current(); }'
}

# Its header is only preprocessed, since compiling Eigen's takes seconds.
library_works() {
    local link
    link=$(field "$1" 7)
    builds -E <<<"#include <$(field "$1" 5)>
#if !($(field "$1" 6))
#error
#endif" && { [[ -z $link ]] || builds "$link" <<<'int main() {}'; }
}

# Prints the folder that holds CCCL's thrust/, if CCCL is there.
find_cccl() {
    library_works "$cccl" || return 0
    builds -M -MF /dev/stdout <<<"#include <$(field "$cccl" 5)>" |
        sed -n 's|^\(.* \)\?\([^ ]*/cccl\)/cuda/std/__cccl/version.h.*|\2|p' | xargs -r realpath
}

# Prints the conda client to use, if there is one.
find_conda() {
    local client
    for client in micromamba mamba conda; do
        command -v "$client" && return
    done
}

# Prints the commands that install the given libraries by hand.
print_remedy() {
    local library apt=() dnf=()
    for library in "$@"; do
        apt+=("$(field "$library" 3)")
        dnf+=("$(field "$library" 4)")
    done
    echo "  Debian 13 or Ubuntu 24.04:  sudo apt-get install ${apt[*]}"
    echo "  Fedora:                     sudo dnf install ${dnf[*]}"
    echo "  Elsewhere, or without root: put micromamba, mamba or conda on PATH and run make again."
}
