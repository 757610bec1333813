#!/bin/sh
# Coverage and cost on the POWDER survey, through the commands that a user types.
#
#   bench/rf_splits.sh 1 2 3     for each seed, calibrate on a random 80 % of the groups and evaluate on the rest
#   bench/rf_splits.sh 2022-07-05   calibrate on the other days and evaluate on that one
#
# With no arguments it prints the table of docs/rf.md. POLICY names another policy than the proposed one. Each row takes about a CPU-minute.
set -eu
suffice=${SUFFICE:-suffice}
table=${TABLE:-$(dirname "$0")/../../shared/data/rf/powder/july.csv}
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
export SUFFICE_HOME="$work/home"

[ $# -gt 0 ] || set -- 1 2 5 2022-07-11
for split; do
	python3 "$(dirname "$0")/rf_split.py" split "$table" "$split" "$work"
	"$suffice" init rf --data "$work/calibration.csv" --target 'distance<=300' --alpha 0.1 |
		sed "s/^policy: {use: information}/policy: {use: ${POLICY:-information}}/" >"$work/rf.yaml"
	"$suffice" calibrate "$work/rf.yaml" --data "$work/calibration.csv" >/dev/null
	"$suffice" evaluate "$work/rf.yaml" --data "$work/test.csv" --json >"$work/$split.json"
done
python3 "$(dirname "$0")/rf_split.py" table "$work" "$@"
