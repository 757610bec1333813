#!/bin/sh
# Calibrates the proposed MRI protocol on the 3-D scans in $VOLUMES but the last 14, and evaluates it on those. Needs GNU time.
set -eu
folder=$(mktemp -d)
trap 'rm -rf "$folder"' EXIT
SUFFICE_HOME="${SUFFICE_HOME:-$folder/home}" python3 "$(dirname "$0")/volume.py" "$folder" "$VOLUMES"
