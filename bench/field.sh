#!/bin/sh
# The library survey as a stream, beside MAPIE. It needs Python with pandas and mapie.
set -eu
here=$(cd "$(dirname "$0")" && pwd)
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
cd "$work"
SUFFICE_HOME="$work/home" python3 "$here/field.py" "${SUFFICE:-suffice}" "$here/../../shared/data/rf/library"
