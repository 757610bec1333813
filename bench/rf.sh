#!/bin/sh
# Times the radio plugins on the POWDER survey, beside their limits: no other program does this job.
# Coverage and cost are measured by rf_splits.sh.
set -eu
suffice=${SUFFICE:-suffice}
here=$(cd "$(dirname "$0")" && pwd)
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
export SUFFICE_HOME="$work/home"

python3 "$here/rf_split.py" split "$here/../../shared/data/rf/powder/july.csv" 1 "$work"
"$suffice" init rf --data "$work/calibration.csv" --target 'distance<=300' >"$work/rf.yaml"
echo '| Work | suffice | Limit |'
echo '|---|---|---|'
(cd "$here/.." && go test ./plugins/rf/locate -run '^$' -bench . -cpu 1) | awk '
	/^BenchmarkRound/ { printf "| A round: sample, score and choose, in process on one core | %.2f ms | 10 ms |\n", $5 }
	/^BenchmarkFit/ { printf "| Learn the radio map, on one core | %.2f s | |\n", $3 / 1e9 }'
start=$(date +%s)
"$suffice" calibrate "$work/rf.yaml" --data "$work/calibration.csv" >/dev/null
echo "| \`calibrate\` on 80 % of the groups | $(($(date +%s) - start)) s | 60 s |"
for case in 0 100 200 300 400 500; do
	"$suffice" run "$work/rf.yaml" --data "$work/test.csv" --case "$case" --json 2>/dev/null >"$work/run-$case.json" || [ $? = 3 ]
done
python3 "$here/rf_split.py" rounds "$work"/run-*.json
