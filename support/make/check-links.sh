#!/usr/bin/env bash
# check-links.sh PAGE...: fails if a Markdown link names a file or a heading that is not there.
set -uo pipefail

# As GitHub makes them.
anchors_of() { sed -n 's/^#\+ //p' "$1" | tr 'A-Z ' 'a-z-' | tr -cd 'a-z0-9_\n-'; }

# Code may look like a link.
links_in() { sed "/^\`\`\`/,/^\`\`\`/d; s/\`[^\`]*\`//g" "$1" | grep -oP '\]\(\K(?!https?:)[^)]+'; }

status=0
for page in "$@"; do
    while read -r link; do
        target=${link%%#*}
        target=${target:+$(dirname "$page")/$target}
        target=${target:-$page}
        if [[ ! -e $target ]]; then
            echo "$page: there is no $link"
            status=1
        elif [[ $link == *.md#* || $link == \#* ]] && ! grep -qxF -- "${link#*#}" <(anchors_of "$target"); then
            echo "$page: $target has no heading #${link#*#}"
            status=1
        fi
    done < <(links_in "$page")
done
exit $status
