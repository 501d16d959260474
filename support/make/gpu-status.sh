#!/usr/bin/env bash
# gpu-status.sh NVCC: prints "usable <architectures>" or "unusable <reason>".
# A GPU is usable if this nvcc can build for it and its driver can run the result.
set -uo pipefail
nvcc=$1

unusable() {
    echo "unusable $*"
    exit 0
}

capabilities=$(nvidia-smi --query-gpu=compute_cap --format=csv,noheader 2>/dev/null) ||
    unusable "this machine has no NVIDIA driver or no GPU"
architectures=$(grep -xE '[0-9]+\.[0-9]' <<<"$capabilities" | tr -d . | sort -nu | xargs)
[[ -n $architectures ]] || unusable "nvidia-smi lists no GPU"
case ${CUDA_VISIBLE_DEVICES-all} in
'' | -1 | NoDevFiles) unusable "CUDA_VISIBLE_DEVICES hides every GPU" ;;
esac

toolkit=$("$nvcc" --version 2>/dev/null | sed -n 's/.*release \([0-9]*\)\..*/\1/p')
[[ -n $toolkit ]] || unusable "there is a GPU but no $nvcc"
((toolkit >= 12)) || unusable "CUDA $toolkit is too old, and 12 or 13 is needed"
driver=$(nvidia-smi 2>/dev/null | sed -n 's/.*CUDA Version: \([0-9]*\)\..*/\1/p')
((${driver:-$toolkit} >= toolkit)) || unusable "the driver runs CUDA $driver but nvcc is CUDA $toolkit"

known=$("$nvcc" --list-gpu-code)
for architecture in $architectures; do
    grep -qx "sm_$architecture" <<<"$known" ||
        unusable "CUDA $toolkit cannot build for the sm_$architecture of this GPU"
done
echo "usable $architectures"
