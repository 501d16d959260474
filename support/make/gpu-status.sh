#!/usr/bin/env bash
# gpu-status.sh NVCC [BUILD]: prints "usable <architectures>" or "unusable <reason>".
# A GPU is usable if this nvcc can build for it and its driver can run the result. With LAUNCH, the
# GPU is the one behind that prefix.
set -uo pipefail
nvcc=$1 build=${2:-build}

unusable() {
    echo "unusable $*"
    exit 0
}

# One command, since each that goes through LAUNCH may wait in a queue.
# shellcheck disable=SC2016
question='echo "visible=${CUDA_VISIBLE_DEVICES-all}"
    nvidia-smi --query-gpu=compute_cap --format=csv,noheader 2>/dev/null || { echo no-driver; exit; }
    nvidia-smi 2>/dev/null | grep -o "CUDA Version: [0-9]*"; true'

# For the same reason, a GPU that was found there is remembered.
memory=$build/launch/gpu key="format 1: ${WORKBOOK_LAUNCH:-} ${SLURM_PARTITION:-}"
place="this machine"
if [[ -z ${WORKBOOK_LAUNCH:-} ]]; then
    answer=$(sh -c "$question")
elif [[ $(head -n 1 "$memory" 2>/dev/null) == "$key" ]]; then
    answer=$(tail -n +2 "$memory")
else
    echo "Asking which GPU is behind LAUNCH=$WORKBOOK_LAUNCH" >&2
    place="the node behind LAUNCH"
    answer=$("$(dirname "$0")/launch.sh" "$build" sh -c "$question" </dev/null | tr -d '\r') ||
        unusable "LAUNCH failed"
fi

grep -qx no-driver <<<"$answer" && unusable "$place has no NVIDIA driver or no GPU"
architectures=$(grep -xE '[0-9]+\.[0-9]' <<<"$answer" | tr -d . | sort -nu | xargs)
[[ -n $architectures ]] || unusable "nvidia-smi lists no GPU"
grep -qxE 'visible=(|-1|NoDevFiles)' <<<"$answer" && unusable "CUDA_VISIBLE_DEVICES hides every GPU"

toolkit=$("$nvcc" --version 2>/dev/null | sed -n 's/.*release \([0-9]*\)\..*/\1/p')
[[ -n $toolkit ]] || unusable "there is a GPU but no $nvcc"
((toolkit >= 12)) || unusable "CUDA $toolkit is too old, and 12 or 13 is needed"
driver=$(sed -n 's/^CUDA Version: //p' <<<"$answer" | head -n 1)
((${driver:-$toolkit} >= toolkit)) || unusable "the driver runs CUDA $driver but nvcc is CUDA $toolkit"

known=$("$nvcc" --list-gpu-code)
for architecture in $architectures; do
    grep -qx "sm_$architecture" <<<"$known" ||
        unusable "CUDA $toolkit cannot build for the sm_$architecture of this GPU"
done
[[ -z ${WORKBOOK_LAUNCH:-} ]] || printf '%s\n' "$key" "$answer" >"$memory"
echo "usable $architectures"
