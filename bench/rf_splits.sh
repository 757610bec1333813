#!/bin/sh
# Coverage and cost on the POWDER survey, through the commands that a user types.
#
#   bench/rf_splits.sh 500 '' 2022-07-11 NE W         the target in metres, options of init, and what each row leaves out
#   bench/rf_splits.sh 300 '--set ground=surveyed' 1  a number is the seed of a random fifth of the groups
#
# With no arguments it prints the rows of docs/results-rf.md. Each row takes about 30 s of processor time.
set -eu
suffice=${SUFFICE:-suffice}
here=$(dirname "$0")
table=${TABLE:-$here/../../shared/data/rf/powder/july.csv}

if [ $# = 0 ]; then
	echo '| Left out and tested | Cases | Coverage | Cleared | Receivers | Withheld |'
	echo '|---|---|---|---|---|---|'
	"$0" 500 '' 2022-07-11 NE NW SE SW
	"$0" 300 '--set ground=surveyed' 1 2 5
	"$0" 300 '--set ground=surveyed --set track=true' 1 2 5
	exit
fi
metres=$1 options=$2
shift 2
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
export SUFFICE_HOME="$work/home"
for split; do
	python3 "$here/rf_split.py" split "$table" "$split" "$work"
	# shellcheck disable=SC2086 # the options are several words
	"$suffice" init rf --data "$work/calibration.csv" --target "distance<=$metres" $options >"$work/rf.yaml"
	"$suffice" calibrate "$work/rf.yaml" --data "$work/calibration.csv" >/dev/null
	"$suffice" evaluate "$work/rf.yaml" --data "$work/test.csv" --json | python3 "$here/rf_split.py" row "$split"
done
