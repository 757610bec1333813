#!/bin/sh
# Runs an example's protocol, and the same with random choice, on the same made-up cases.
#
#   examples/compare.sh survey|antenna|channel|tomography|beams [FOLDER]
#
# It calibrates on 300 groups, and tests on $TESTS others (200).
set -eu
name=${1:?name an example: survey, antenna, channel, tomography or beams}
suffice=${SUFFICE:-suffice}
examples=$(cd "$(dirname "$0")" && pwd)
mkdir -p "${2:-suffice-demo/$name}"
out=$(cd "${2:-suffice-demo/$name}" && pwd)

(cd "$examples" && go run ./simulate "$name" "$out" "${TESTS:-200}")
cp "$examples/$name.yaml" "$out/designed.yaml"
sed 's/^policy:.*/policy: {use: random}/; s/^name:.*/&-random/' "$examples/$name.yaml" >"$out/random.yaml"
for choice in designed random; do
	"$suffice" calibrate "$out/$choice.yaml" --data "$out"/calibration.* >/dev/null
	printf '\n%s, %s choice\n' "$name" "$choice" >&2
	"$suffice" evaluate "$out/$choice.yaml" --data "$out"/test.*
done
