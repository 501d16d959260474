#!/usr/bin/env bash
# with-modules.sh MODULES COMMAND...: runs a command with Lmod's or Environment Modules' modules loaded.
export WORKBOOK_MODULES=$1
read -ra modules <<<"$1"
command=("${@:2}")

# `module` is a shell function, which make's own shell may have dropped on the way here.
for file in "${MODULESHOME:-/usr/share/modules}/init/bash" /etc/profile.d/{lmod,modules}.sh; do
    # shellcheck source=/dev/null
    if ! command -v module >/dev/null && [[ -r $file ]]; then source "$file"; fi
done

if ! command -v module >/dev/null; then
    echo "CANNOT RUN  MODULES asks for ${modules[*]}, but this machine has no 'module' command." >&2
    echo "  Change site.mk, or run make with an empty MODULES=." >&2
    exit 1
fi
if ! module load "${modules[@]}"; then
    echo "CANNOT RUN  'module load ${modules[*]}' failed." >&2
    echo "  Set MODULES, in site.mk, to names that 'module avail' lists." >&2
    exit 1
fi
exec "${command[@]}"
