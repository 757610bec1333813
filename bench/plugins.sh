#!/bin/sh
# Times warm calls to plugins in Go and Python, beside go-plugin's own empty call. Needs Go, and Python with numpy, grpcio and protobuf.
set -eu
cd "$(dirname "$0")/.."
results=$(CI=true go test ./plugins/host -run '^$' -bench . -benchtime 2s) || { echo "$results" >&2; exit 1; }
echo "$results" | awk '
  /^Benchmark/ { sub(/^Benchmark/, "", $1); sub(/-[0-9]+$/, "", $1); ms[$1] = $3 / 1e6 }
  function row(label, name) { printf "| %s | %.3g ms | %.3g ms |\n", label, ms["Go/" name], ms["Python/" name] }
  END {
    print "| Warm call | Go | Python |\n|---|---|---|"
    row("An empty unary gRPC call through go-plugin", "unary")
    row("A case of 68 actions in, 1 kB of samples out, checked", "1kB")
    row("The same, with 1.4 MB of samples", "1.4MB")
    row("The same, with 26 MB of samples", "26MB")
  }'
