#!/usr/bin/env bash
# run-tests.sh FILTER PROGRAM...: runs Catch2 programs, and ends with the count of test cases.
set -uo pipefail
filter=$1
shift

# Tests that run make start afresh, whatever this make was told.
unset MAKEFLAGS MFLAGS MAKELEVEL BACKEND STAGE VARIANTS DATA BUILD
report=$(mktemp)
trap 'rm -f "$report"' EXIT

count() { sed -n "s/.*<OverallResultsCases.* $1=\"\([0-9]*\)\".*/\1/p" "$report" | grep . || echo 0; }

passed=0 failed=0 skipped=0
for program in "$@"; do
    echo "== ${program##*/}"
    : >"$report"
    "$program" "$filter" --allow-running-no-tests --reporter compact --reporter "xml::out=$report" |
        grep -vE '^(Filters:|RNG seed:|$)'
    status=${PIPESTATUS[0]}
    failures=$(count failures)
    # A program that dies reports no failure of its own.
    if ((status != 0 && failures == 0)); then
        echo "${program##*/} stopped with status $status"
        failures=1
    fi
    ((passed += $(count successes), failed += failures, skipped += $(count skips)))
done

summary="$passed passed, $failed failed"
((skipped)) && summary+=", $skipped skipped"
echo "$summary"
((failed == 0 && passed > 0))
