#!/usr/bin/env bash
# run-tests.sh FILTER PROGRAM...: runs Catch2 programs, TEST_JOBS at once, and ends with the count of
# test cases. Among the programs, `--filter FILTER` changes it for those that follow.
set -uo pipefail
filter=$1
shift
job_count=${TEST_JOBS:-1}

# Tests that run make start afresh, whatever this make was told.
unset MAKEFLAGS MFLAGS MAKELEVEL BACKEND STAGE VARIANTS DATA BUILD TEST_JOBS
folder=$(mktemp -d)
trap 'rm -rf "$folder"' EXIT

count() { sed -n "s/.*<OverallResultsCases.* $2=\"\([0-9]*\)\".*/\1/p" "$1" | grep . || echo 0; }

# Prints the program's output in one piece, and leaves its three counts in a file.
run_one() {
    local program=$1 filter=$2 report=$3 started=$SECONDS output status failures
    : >"$report"
    output=$("$program" "$filter" --allow-running-no-tests --reporter compact \
        --reporter "xml::out=$report" 2>&1)
    status=$?
    failures=$(count "$report" failures)
    # A program that dies reports no failure of its own.
    if ((status != 0 && failures == 0)); then
        output+=$'\n'"${program##*/} stopped with status $status"
        failures=1
    fi
    echo "$(count "$report" successes) $failures $(count "$report" skips)" >"$report.counts"
    [[ $status == 0 && $output == *"No tests ran"* ]] && return
    printf '== %s (%d s)\n%s\n' "${program##*/}" $((SECONDS - started)) \
        "$(grep -vE '^(Filters:|RNG seed:|$)' <<<"$output")"
}

programs=() filters=()
while (($#)); do
    if [[ $1 == --filter ]]; then
        filter=$2
        shift
    else
        programs+=("$1") filters+=("$filter")
    fi
    shift
done

# xargs, unlike &, leaves Ctrl-C working in what it starts.
export -f count run_one
for i in "${!programs[@]}"; do printf '%s\0' "${programs[i]}" "${filters[i]}" "$folder/$i"; done |
    xargs -0 -r -n 3 -P "$job_count" bash -c 'run_one "$@"' run-one

passed=0 failed=0 skipped=0
for i in "${!programs[@]}"; do
    read -r successes failures skips <"$folder/$i.counts" || { successes=0 failures=1 skips=0; }
    ((passed += successes, failed += failures, skipped += skips))
done

summary="$passed passed, $failed failed"
((skipped)) && summary+=", $skipped skipped"
echo "$summary"
((failed == 0 && passed > 0))
