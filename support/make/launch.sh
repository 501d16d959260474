#!/usr/bin/env bash
# launch.sh BUILD COMMAND...: runs a command behind the prefix that LAUNCH gave.
#
# Prefixes differ in what they carry over: ssh keeps neither the folder, nor the environment, nor
# quoting. So the prefix is handed one script, in the shared build folder, that restores them.
# Above all, MANAGED=off must arrive.
set -euo pipefail
build=$1
shift

[[ -d $build ]] || { mkdir -p "$build" && touch "$build/.made"; }
mkdir -p "$build/launch"
script=$(mktemp "$(realpath "$build")/launch/run-XXXXXX")
trap 'rm -f "$script" "$script.started"' EXIT
{
    echo '#!/usr/bin/env bash'
    printf 'cd %q && : >%q || exit\n' "$PWD" "$script.started"
    for name in $(compgen -e | grep -E '^(SIM_.*|WORKBOOK_.*|MANAGED|NVCC|CMS_DATA|GPU_TRACE)$'); do
        printf 'export %s=%q\n' "$name" "${!name}"
    done
    echo 'export WORKBOOK_LAUNCHED=1 WORKBOOK_LAUNCH='
    echo "exec $(printf '%q ' "$@")"
} >"$script"
chmod u+x "$script"

status=0
bash -c "$WORKBOOK_LAUNCH \"\$1\"" LAUNCH "$script" || status=$?
if ((status != 0)) && [[ ! -e $script.started ]]; then
    echo "LAUNCH started nothing. Try '$WORKBOOK_LAUNCH ls $PWD': the node must see this folder," \
        "and $build." >&2
fi
exit "$status"
