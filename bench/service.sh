#!/bin/sh
# What orchestration costs: time for a round and a one-shot run, and memory under load. Needs Go.
# If $BASELINE names another suffice, such as an earlier release, it is measured too. $ROWS picks among the benchmarks.
set -eu
rows=${ROWS:-Round|Traffic|Processor|OneShot|Concurrent|Memory}
system=$(dirname "$0")/system.sh
measured=$("$system" "$rows" "$@")
if [ -z "${BASELINE:-}" ]; then
	printf '| What | Measured | Limit |\n|---|---|---|\n%s\n' "$measured"
	exit
fi
baseline=$(SUFFICE=$BASELINE "$system" "$rows" "$@")
printf '| What | Measured | Limit | Baseline |\n|---|---|---|---|\n'
printf '%s\n' "$baseline" "$measured" | awk -F '|' '$2 in baseline { print $0 baseline[$2] "|" } { baseline[$2] = $3 }'
