#!/usr/bin/env bash
# Prints every table of docs/benchmarks.md. Run it on an idle machine.
#
#   SUFFICE  the program (default: suffice)
#   SCANS    a folder of fastMRI-layout scans
set -euo pipefail
cd "$(dirname "$0")"
for part in conformal mri formats link posterior rf plugins service; do
	printf '\n## %s\n\n' "$part"
	"./$part.sh"
done
