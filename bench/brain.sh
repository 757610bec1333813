#!/bin/sh
# Calibrates the proposed MRI protocol on $SCANS and evaluates it on $UNSEEN, as it is and with five times the noise.
# It also times the commands, so use an idle machine. Needs NumPy and h5py. The files must have the fastMRI layout.
set -eu
cd "$(dirname "$0")/.."
folder=$(mktemp -d)
trap 'rm -rf "$folder"' EXIT
SUFFICE_HOME="$folder/home" python3 bench/brain.py "$folder" "$SCANS" "$UNSEEN"
