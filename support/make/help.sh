#!/usr/bin/env bash
# help.sh MAKEFILE...: lists the lines "target: ## text" and "#: VARIABLE | text".
set -euo pipefail

echo "Targets"
sed -n 's/^\([a-z][a-z-]*\):.*## \(.*\)/\1\t\2/p' "$@" | sort |
    awk -F'\t' '{ printf "  %-18s %s\n", $1, $2 }'
echo
echo "Variables"
sed -n 's/^#: \(.*\) | \(.*\)/\1\t\2/p' "$@" | awk -F'\t' '{ printf "  %-22s %s\n", $1, $2 }'
