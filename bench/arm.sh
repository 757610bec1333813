#!/usr/bin/env bash
# Counts the arm64 instructions of each kernel and of the MRI operator, with NEON and in plain Go, in under a minute.
# Needs Go, a C compiler and Debian 12's qemu-user.
set -euo pipefail
cd "$(dirname "$0")/.."
folder=$(mktemp -d)
trap 'rm -rf "$folder"' EXIT
cc -O2 -shared -fPIC -o "$folder/count.so" bench/count_instructions.c
GOARCH=arm64 go test -c -o "$folder/neon/" ./internal/numeric/kernel ./plugins/mri/encoding
GOARCH=arm64 go test -c -o "$folder/plain/" -tags purego ./internal/numeric/kernel ./plugins/mri/encoding

# count PROGRAM BENCHMARK CALLS. QEMU reads the names of functions only if it has a log.
count() {
	qemu-aarch64 -d plugin -plugin "$folder/count.so" "$1" -test.run='^$' -test.bench="$2" -test.benchtime="$3x" 2>&1 >/dev/null
}
# row TITLE PACKAGE BENCHMARK CALLS. The difference of two runs leaves out what is done only once.
row() {
	local build one many each=()
	for build in neon plain; do
		one=$(count "$folder/$build/$2.test" "$3" 1)
		many=$(count "$folder/$build/$2.test" "$3" $(($4 + 1)))
		each+=($(((many - one) / $4)))
	done
	awk -v title="$1" -v neon="${each[0]}" -v plain="${each[1]}" \
		'BEGIN { printf "| %s | %.1f | %.1f | %.1f× |\n", title, neon / 1000, plain / 1000, plain / neon }'
}

printf '| Thousands of instructions | NEON | Plain Go | Ratio |\n|---|---|---|---|\n'
row 'AᴴA, 320 × 320 in 8 coils' encoding 'Normal/^320$' 1
for name in $(qemu-aarch64 "$folder/neon/kernel.test" -test.run='^$' -test.bench=Kernels -test.benchtime=1x | grep -oP 'Kernels/\K\w+'); do
	row "$name" kernel "Kernels/^$name$" 200
done
