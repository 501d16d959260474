#!/usr/bin/env bash
# check-nvcc.sh NVCC ARCHITECTURE...: explains, before any compiling, why nvcc would fail.
set -euo pipefail
nvcc=$1
shift

if ! known=$("$nvcc" --list-gpu-code 2>/dev/null); then
    echo "CANNOT RUN  building for the GPU needs nvcc, and '$nvcc' was not found." >&2
    echo "  Load CUDA 12 or 13, name it with NVCC=, or use BACKEND=sim." >&2
    exit 1
fi
for architecture in "${@:-}"; do
    if ! grep -qxF "sm_$architecture" <<<"$known"; then
        echo "CUDA_ARCH=$architecture is not known to this nvcc. Use any of: $(xargs <<<"${known//sm_/}")" >&2
        exit 1
    fi
done
