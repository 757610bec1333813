#!/bin/sh
# Measures what each part of the MRI sampler, and each policy, is worth: fitted on $SCANS, judged on $UNSEEN. Needs Go.
set -eu
cd "$(dirname "$0")/.."
go run ./bench/ablation "$SCANS" "$UNSEEN"
