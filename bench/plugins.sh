#!/bin/sh
# Times calls to plugins in Go and Python, beside go-plugin's own empty call, and a plugin with large weights, beside copying
# and hashing them. Needs Go, 5 GB of temporary space, and Python with numpy, grpcio and protobuf.
set -eu
cd "$(dirname "$0")/.."
bench() { CI=true go test ./plugins/host -run '^$' -bench "$1" -benchtime "$2"; }
results=$(bench 'Go|Python' 1s && bench Weights 1x) || { echo "$results" >&2; exit 1; }
echo "$results" | awk '
  /^BenchmarkWeights/ { for (i = 3; i < NF; i += 2) s[$(i + 1)] = $i }
  /^Benchmark/ { sub(/^Benchmark/, "", $1); sub(/-[0-9]+$/, "", $1); ms[$1] = $3 / 1e6 }
  function rounded(x) { return sprintf(x < 100 ? "%.3g" : "%.0f", x) }
  function row(label, name) { printf "| %s | %s ms | %s ms |\n", label, rounded(ms["Go/" name]), rounded(ms["Python/" name]) }
  END {
    print "| Call | Go | Python |\n|---|---|---|"
    row("An empty unary gRPC call through go-plugin", "unary")
    row("A case of 68 actions in, 1 kB of samples out, checked", "1kB")
    row("The same, with 1.4 MB of samples", "1.4MB")
    row("The same, with 26 MB of samples", "26MB")
    row("The same, with 260 MB of samples", "260MB")
    row("260 MB in", "260MBin")
    row("A launch; in Python with its imports and the check of its lock", "launch")
    print "\n| A Python plugin with 1 GB of weights | Time |\n|---|---|"
    printf "| `plugin add`, into a folder | %.1f s |\n| A launch | %.1f s |\n| The first launch in another home | %.1f s |\n", s["add"], s["launch"], s["fetch"]
    printf "| For comparison: one durable copy; one SHA-256 | %.1f s; %.1f s |\n", s["copy"], s["hash"]
  }'
