#!/bin/sh
# For service.sh and interfaces.sh: prints the tables of the benchmarks in internal/testing/system whose names match $1.
# Linux only. $SUFFICE is the binary to measure. Further arguments go to the benchmarks.
set -eu
SUFFICE=$(realpath "$(command -v "${SUFFICE:-suffice}")")
export SUFFICE
cd "$(dirname "$0")/.."
pattern=$1
shift
output=$(CI=true go test ./internal/testing/system -run '^$' -bench "$pattern" -benchtime 1x -timeout 1h "$@") || {
	echo "$output" >&2
	exit 1
}
# A blank line goes before the heading of each table but the first.
echo "$output" | awk '/^\|/ { if (/^\|-/ && n > 1) print ""; if (n++) print held; held = $0 } END { print held }'
