#!/bin/sh
# Times the samplers beside nutpie and CUQIpy, on one core, in about four minutes. Needs Go, Linux, GNU time, ../shared, and
# a Python ($PEERS, default python3) with: pip install 'nutpie[pymc]' cuqipy
set -eu
cd "$(dirname "$0")/.."
folder=$(mktemp -d)
trap 'rm -rf "$folder"' EXIT
go test -c -o "$folder/" ./sdk/posterior ./sdk/posterior/mcmc ./sdk/posterior/estimate
OMP_NUM_THREADS=1 OPENBLAS_NUM_THREADS=1 TQDM_DISABLE=1 "${PEERS:-python3}" bench/posterior.py "$folder" "${SUFFICE:-suffice}"
