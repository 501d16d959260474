#!/usr/bin/env bash
# record.sh PROBES OUTPUT TOOLKIT EXPECTED: records this GPU's answers, and shows where they differ.
set -euo pipefail
probes=$1 output=$2 toolkit=$3 expected=$4

card=$(nvidia-smi --id=0 --query-gpu=name,driver_version --format=csv,noheader)
{
    echo "# Measured on ${card%,*}, driver${card##*,}, nvcc ${toolkit#V}"
    # Some probes fail an assertion on purpose.
    "$probes" 2>/dev/null
} >"$output"

head --quiet --lines=1 "$expected" "$output"
if diff --unified=0 --show-function-line='^\[' --ignore-matching-lines='^#' "$expected" "$output"; then
    echo "All $(grep -c -e ' -> ' "$output") observations agree."
else
    echo "This GPU answers differently. Its recording is $output."
    exit 1
fi
