#!/bin/sh
# Times the statistics on the knee scores. It needs Python with numpy, crepes and scikit-learn.
set -eu
here=$(dirname "$0")
exec python3 "$here/conformal.py" "${SUFFICE:-suffice}" "$here/../../shared/data/knee-scores/knee.npz"
