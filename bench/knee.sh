#!/bin/sh
# Coverage, acceleration and widths on the knee scores. It needs Python.
set -eu
here=$(dirname "$0")
exec python3 "$here/knee.py" "${SUFFICE:-suffice}" "$here/../../shared/data/knee-scores/knee.npz"
