#!/usr/bin/env bash
# clean.sh BUILD: removes the build folder, unless a slip in BUILD= points at somebody's work.
set -euo pipefail
build=$1

[[ -e $build ]] || exit 0
if [[ ! -e $build/.made ]]; then
    echo "BUILD=$build was not created by make, so it stays. Remove it yourself if you mean to." >&2
    exit 1
fi
rm -rf -- "$build"
