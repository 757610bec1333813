#!/bin/sh
# Calibrates on scans made from $SCANS, and tests on scans made from $UNSEEN: with a coil or a slice more or fewer, with
# averages, and with echo trains. Name any of patients, averages and trains to run only those. Needs NumPy, h5py and ismrmrd.
# The files must have the fastMRI layout, with eight coils, five slices and the readout oversampled twice.
set -eu
cd "$(dirname "$0")/.."
folder=$(mktemp -d)
trap 'rm -rf "$folder"' EXIT
SUFFICE_HOME="$folder/home" python3 bench/mri_sequences.py "$folder" "$SCANS" "$UNSEEN" "$@"
