#!/bin/sh
# Designed against random choice, in the radio examples.
exec python3 "$(dirname "$0")/examples.py" survey antenna
