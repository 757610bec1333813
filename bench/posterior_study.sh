#!/bin/sh
# Observed against nominal coverage, in the two ready problems of suffice study.
set -eu
study() { "${SUFFICE:-suffice}" study --json --trials 4000 --chains 1 --draws 1000 "$@"; }
printf '[%s, %s]' "$(study --example smooth)" "$(study --example sparse --method laplace)" | python3 -c '
import json, sys
smooth, sparse = json.load(sys.stdin)
def row(label, study, key, form=".3f"):
    print("|", label, "|", " | ".join(format(level[key], form) for level in study["levels"]), "|")
row("Nominal coverage", smooth, "nominal", "g")
print("|---" * (1 + len(smooth["levels"])) + "|")
row("Smooth signal, the right prior, `exact`", smooth, "observed")
row("5 scatterers in 100 cells, the Laplace approximation", sparse, "observed")
row("The same, with the conformal margin", sparse, "conformal")
row("The width of its interval", sparse, "width", ".2f")
row("The margin on each side", sparse, "margin", ".2f")
print("\nOn the smooth signal the error falls as σ^{exponent:.2f}, where the rate is σ^{rate_exponent:.2f}.".format(**smooth))
'
