#!/usr/bin/env bash
# nearest.sh WORD NAME...: prints the name that is most like WORD, if any is within two letters.
set -euo pipefail
word=$1
shift

printf '%s\n' "$@" | WORD=$word awk '
    function least(a, b) { return a < b ? a : b }
    # The number of letters to add, drop or change, to turn a into b.
    function distance(a, b,    i, j, cost) {
        for (i = 0; i <= length(a); i++)
            for (j = 0; j <= length(b); j++)
                cost[i, j] = i * j == 0 ? i + j : least(least(cost[i - 1, j], cost[i, j - 1]) + 1,
                    cost[i - 1, j - 1] + (substr(a, i, 1) != substr(b, j, 1)))
        return cost[length(a), length(b)]
    }
    BEGIN { best = 3 }
    { now = distance(tolower(ENVIRON["WORD"]), $0); if (now < best) { best = now; nearest = $0 } }
    END { print nearest }'
