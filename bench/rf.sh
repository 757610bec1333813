#!/bin/bash
# Processor time of the radio commands: no other program does this job. Coverage and cost are measured by rf_splits.sh.
set -eu
suffice=${SUFFICE:-suffice}
here=$(cd "$(dirname "$0")" && pwd)
library=$here/../../shared/data/rf/library
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
export SUFFICE_HOME="$work/home"

# timed prints a row with the user and system time of a command and of its plugins.
timed() {
	local label=$1 TIMEFORMAT='%U %S'
	shift
	{ time "$@" >/dev/null 2>&1; } 2>&1 | awk -v label="$label" '{ printf "| %s | %.0f s |\n", label, $1 + $2 }'
}

echo '| Work | Processor time |'
echo '|---|---|'
"$suffice" init rf --data "$library/months-01-03.csv" --target 'distance<=5' >"$work/rf.yaml"
timed "\`calibrate\`, 924 rows of the library" "$suffice" calibrate "$work/rf.yaml" --data "$library/months-01-03.csv"
timed "\`evaluate\`, 7,084 rows of the library" "$suffice" evaluate "$work/rf.yaml" --data "$library/months-04-25.csv"
for receivers in ${RECEIVERS:-200 2000}; do
	python3 "$here/rf_split.py" city "$receivers" >"$work/city.csv"
	"$suffice" init rf --data "$work/city.csv" >"$work/city.yaml"
	timed "\`calibrate\`, 600 simulated rows of $receivers receivers" "$suffice" calibrate "$work/city.yaml" --data "$work/city.csv"
done
