#!/bin/sh
# Times SSIM beside scikit-image, and the seconds that the MRD link saves a simulated scanner. Needs Go, and Python with
# scikit-image. $SCANS is a folder from make_kspace.py, whose last three files are scanned. $PROTOCOL is a protocol for
# the instrument mrd that was calibrated on other scans; without it a small one is calibrated on the first 24 files.
set -eu
cd "$(dirname "$0")/.."
folder=$(mktemp -d)
trap 'rm -rf "$folder"' EXIT
go test -c -o "$folder/metrics.test" ./plugins/image
python3 bench/link.py "$folder" "$folder/metrics.test"
