#!/bin/sh
# Times calibrating through Python against a bare loop over the same functions. Needs the package's dependencies.
set -eu
cd "$(dirname "$0")/.."
SUFFICE_PROGRAM=${SUFFICE:-suffice} PYTHONPATH=sdk/python OPENBLAS_NUM_THREADS=1 python3 bench/python.py
