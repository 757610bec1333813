#!/bin/sh
# Times the MRI operator and `suffice reconstruct` beside BART. Needs Go, bart, GNU time, NumPy and ../shared (or $SHARED).
set -eu
cd "$(dirname "$0")/.."
folder=$(mktemp -d)
trap 'rm -rf "$folder"' EXIT
go test -c -o "$folder/encoding.test" ./plugins/mri/encoding
python3 bench/mri.py "$folder" "${SHARED:-../shared}/data/kspace/se_t1_sag.npy"
