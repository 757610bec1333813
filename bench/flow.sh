#!/bin/sh
# Trains and calibrates the example flow on $SCANS, and compares it on $UNSEEN with mri-sense under the same policy.
# $PYTHON must have PyTorch, grpcio and protobuf.
set -eu
cd "$(dirname "$0")/.."
suffice=${SUFFICE:-suffice}
folder=$(mktemp -d)
trap 'rm -rf "$folder"' EXIT
export SUFFICE_HOME="$folder/home"
cp -r examples/plugins/flow "$folder/flow"
echo "interpreter: ${PYTHON:-python3}" >>"$folder/flow/plugin.yaml"
"$suffice" plugin add "$folder/flow" >&2
sed -e 's/^name:.*/name: mri-sense/' -e 's/^sampler:.*/sampler: mri-sense/' -e 's/^rounds:.*/rounds: [24, 26, 28, 31, 35, 45]/' \
	"$folder/flow/protocol.yaml" >"$folder/mri-sense.yaml"
cp "$folder/flow/protocol.yaml" "$folder/flow.yaml"
cd "$folder"
for protocol in flow.yaml mri-sense.yaml; do
	"$suffice" calibrate "$protocol" --data "$SCANS" >&2
	"$suffice" evaluate "$protocol" --data "$UNSEEN" >&2
done
echo '```text'
"$suffice" compare mri-sense.yaml flow.yaml --data "$UNSEEN"
echo '```'
