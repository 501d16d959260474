#!/usr/bin/env bash
# tidy.sh FILE FLAG...: runs clang-tidy on one source, and prints only what it found.
set -uo pipefail
file=$1
shift

output=$(clang-tidy --quiet "$file" -- -x c++ "$@" 2>&1) && exit 0
grep -v 'warnings\? generated' <<<"$output"
exit 1
