#!/bin/sh
# Plays live scans with motion, a spike and a dead coil, and counts false certificates. Calibrates on one slice of each
# file of $SCANS and plays one of each of $UNSEEN. Needs NumPy and h5py. The files must have the fastMRI layout.
set -eu
cd "$(dirname "$0")/.."
folder=$(mktemp -d)
trap 'rm -rf "$folder"' EXIT
SUFFICE_HOME="$folder/home" python3 bench/mri_faults.py "$folder" "$SCANS" "$UNSEEN"
