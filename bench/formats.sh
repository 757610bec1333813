#!/bin/sh
# Times opening a scan and reading one slice, beside h5py. Needs Go, and Python with numpy, h5py and ismrmrd.
# $SCANS is a folder from make_kspace.py; without it that row is left out.
set -eu
cd "$(dirname "$0")/.."
folder=$(mktemp -d)
trap 'rm -rf "$folder"' EXIT
go test -c -o "$folder/scan.test" ./plugins/mri/scan
python3 bench/formats.py "$folder" "$folder/scan.test"
