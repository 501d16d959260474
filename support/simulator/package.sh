#!/usr/bin/env bash
# package.sh ARCHIVE LINK_FLAGS OBJECT...: makes the runtime's archive, and beside it the flags
# that simcc links with.
#
# The objects become one, in which only the API is visible. Otherwise the linker could give a
# program our copy of a template such as std::fill, whose accesses nothing would see.
set -euo pipefail
archive=$1 link_flags=$2
shift 2
# Each result is renamed into place once it is whole.
scratch=$(mktemp -d "$archive.partial-XXXXXXXX")
trap 'rm -rf "$scratch"' EXIT
object=$scratch/$(basename "$archive" .a).o

ld --relocatable --force-group-allocation "$@" -o "$object"

# Without debug information, gdb steps over the runtime and diagnoses never point into it.
visible=('cuda*' '_Z[0-9]*cuda*' 'cu[A-Z]*' 'nvrtc*' '_ZN7cudasim*' '_Z[0-9]*nvtx*' '__tsan_*' '__wrap_*' free realloc
    'pthread_*' 'sem_*' threadIdx blockIdx blockDim gridDim)
# The static variables of inline functions cannot be made local, so they get names of their own.
mapfile -t renamed < <(nm "$object" | sed -n 's/.* u \(.*\)/--redefine-sym=\1=\1.cudasim/p')
objcopy --strip-debug --wildcard "${visible[@]/#/--keep-global-symbol=}" "${renamed[@]}" "$object"

{
    nm --defined-only --extern-only "$object" | sed -n 's/.* __wrap_/-Wl,--wrap=/p'
    echo "$link_flags -lboost_context -lrt -ldl"
} >"$scratch/flags"

ar rcs "$scratch/archive" "$object"
mv -f "$scratch/flags" "${archive%.a}.flags"
mv -f "$scratch/archive" "$archive"
