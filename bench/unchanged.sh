#!/bin/sh
# What the alarm, the correction and the proof about cleared runs cost on the knee scores, where nothing changes.
set -eu
cd "$(dirname "$0")/.."
echo '| Order | Runs | Cost, no truths | Cost, one truth in ten | Coverage | False alarms | False alarms of version 1 |'
echo '|---|---|---|---|---|---|---|'
go run ./bench/unchanged ../shared/data/knee-scores/knee.npz 0.1 'dists<=0.16'
