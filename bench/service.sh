#!/bin/sh
# What orchestration costs: time for a round and a one-shot run, and memory under load. Needs Go and the program temporal.
printf '| What | Measured | Limit |\n|---|---|---|\n'
exec "$(dirname "$0")/system.sh" 'Round|Traffic|Processor|OneShot|Concurrent|Memory' "$@"
