#!/usr/bin/env bash
# handout.sh ARCHIVE EXERCISE_FOLDER...: packs the course as a student should first meet it.
#
# It names what goes in, and not what stays out, since an instructor's copy gathers things that
# students must not see: solved files, backups, submissions and grades.
set -euo pipefail
shopt -s nullglob
archive=$1
shift

name=$(basename "$archive" .tar.gz)
scratch=$(mktemp -d)
trap 'rm -rf "$scratch" "$archive.partial"' EXIT
copy=$scratch/$name
mkdir "$copy"

parts=(Makefile README.md LICENSE docs support 0[0-9]_*/)
for part in .gitignore .clang-format .clang-tidy environment.yml; do
    [[ -e $part ]] && parts+=("$part")
done
tar --create --dereference --exclude-backups --exclude='*.backup-[0-9]*' --exclude='.*.sw?' \
    --exclude='*.orig' "${parts[@]}" | tar --extract --directory "$copy"
chmod -R u+w,go=u-w "$copy"

for folder in "$@"; do
    own_file=${folder#*/[0-9][0-9]_}.cu
    for path in "$copy/$folder"/{*,.[!.]*}; do
        case ${path##*/} in
        README.md | Makefile | checker | *.mk | *.hpp | *.cuh | *.h | "$own_file") ;;
        *)
            echo "Leaving out $folder/${path##*/}"
            rm -rf "$path"
            ;;
        esac
    done
    cp "$copy/$folder/checker/starter.txt" "$copy/$folder/$own_file"
done

mkdir -p "$(dirname "$archive")"
tar --create --gzip --sort=name --owner=0 --group=0 --numeric-owner --directory "$scratch" \
    "$name" >"$archive.partial"
mv "$archive.partial" "$archive"
echo "Wrote $archive: $# exercises as starters, with no solutions or known answers."
