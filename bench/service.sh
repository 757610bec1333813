#!/bin/sh
# What orchestration costs: time for a round and a one-shot run, memory under load, and listing. Linux only.
# It needs Go, and the program temporal for the comparison. $SUFFICE is the binary to measure.
set -eu
SUFFICE=$(realpath "$(command -v "${SUFFICE:-suffice}")")
export SUFFICE
cd "$(dirname "$0")/.."

output=$(CI=true go test -run '^$' -bench "${1:-.}" -benchtime 1x ./internal/system) || {
	echo "$output" >&2
	exit 1
}
echo '| What | Measured | Limit |'
echo '|---|---|---|'
echo "$output" | grep '^|'
