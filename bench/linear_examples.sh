#!/bin/sh
# Designed against random choice, in the linear examples.
exec python3 "$(dirname "$0")/examples.py" channel tomography beams
