#!/usr/bin/env bash
# Measures the figures of the manual, prints them, and writes each script's output into docs/*.md, between the lines
# <!-- bench/NAME.sh --> and <!-- end -->. A script that fails leaves its figures as they were.
#
#   bench/all.sh              the timings; use an idle machine
#   bench/all.sh accuracy     coverage, cost and error, which take much longer
#   bench/all.sh NAME...      those scripts, or "timing accuracy" for all
#
#   SUFFICE  the program (default: suffice)
#   SCANS    a folder of fastMRI-layout scans to calibrate on; UNSEEN, one of other subjects
#   BASELINE the first release, for clinical.sh and service.sh
#   VOLUMES  a folder of 3-D scans, for volume.sh
#   PEERS    a Python that has the peers of posterior.sh
set -euo pipefail
for variable in SCANS UNSEEN VOLUMES; do
	[ -z "${!variable:-}" ] || export "$variable=$(realpath "${!variable}")"
done
for variable in SUFFICE BASELINE PEERS; do # a virtual environment's Python is a link that must not be followed
	[ -z "${!variable:-}" ] || export "$variable=$(realpath -s "$(command -v "${!variable}")")"
done
cd "$(dirname "$0")/.."

timing="conformal mri clinical formats link posterior rf plugins python service interfaces"
accuracy=$(basename -s .sh bench/*.sh | grep -vxF "$(printf '%s\n' all system $timing)")
names=${*:-timing}
names=${names/timing/$timing}
names=${names/accuracy/$accuracy}

output=$(mktemp) page=$(mktemp) failed=
trap 'rm "$output" "$page"' EXIT
for name in $names; do
	printf '\n## %s\n\n' "$name"
	began=$SECONDS
	"bench/$name.sh" | tee "$output" || { failed+=" $name" && continue; }
	printf '\n(%d s)\n' $((SECONDS - began))
	marker="<!-- bench/$name.sh -->"
	for doc in $(grep -lxF "$marker" docs/*.md); do
		awk -v marker="$marker" -v output="$output" '
			$0 == "<!-- end -->" { old = 0 }
			!old { print }
			$0 == marker { old = 1; print ""; while ((getline line <output) > 0) print line; close(output); print "" }
			END { exit old }' "$doc" >"$page"
		cat "$page" >"$doc"
	done
done
[ -z "$failed" ] || { echo "failed:$failed" >&2 && exit 1; }
