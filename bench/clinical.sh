#!/bin/sh
# Times MRI at clinical size beside the first release ($BASELINE) and BART, and finds the memory of all processes.
# Needs Linux, bart, NumPy, 4 GB of disk and ../shared (or $SHARED). $SCANS is a folder from make_kspace.py, to calibrate on.
# Arguments pick among the parts: reconstruct, live, large, calibrate.
set -eu
cd "$(dirname "$0")/.."
folder=$(mktemp -d)
trap 'rm -rf "$folder"' EXIT
python3 -B bench/clinical.py "$folder" "${SHARED:-../shared}/data/kspace/se_t1_sag.npy" "$@"
