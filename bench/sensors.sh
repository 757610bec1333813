#!/bin/sh
# Measures stations and coverage on the air-quality table, beside scikit-learn's Gaussian process. Needs pandas, scikit-learn and ../shared.
set -eu
here=$(dirname "$0")
exec python3 "$here/sensors.py" "${SUFFICE:-suffice}" "$here/../../shared/data/air"
