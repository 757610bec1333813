#!/bin/sh
# Times each feature through each interface that offers it, at three sizes, with peak memory.
# Needs Go, GNU time, curl, and Python with numpy, grpcio and protobuf. With -cputime, commands are timed by the CPU that they use.
exec "$(dirname "$0")/system.sh" SizeOf "$@"
