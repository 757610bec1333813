#!/usr/bin/env bash
# Makes a wheel and an archive of the program for each platform, and their checksums. It needs Go, and Python with pip.
#
#   deploy/release.sh FOLDER [OS/ARCH]...     by default every platform below
set -euo pipefail
out=$(mkdir -p "${1:?name the folder for the files}" && cd "$1" && pwd)
shift
cd "$(dirname "$0")/.."
version=$(sed -n 's/^version = "\(.*\)"/\1/p' sdk/python/pyproject.toml)

wheel_platform() {
	case $1 in
	linux/amd64) echo manylinux_2_17_x86_64 ;;
	linux/arm64) echo manylinux_2_17_aarch64 ;;
	darwin/amd64) echo macosx_12_0_x86_64 ;;
	darwin/arm64) echo macosx_12_0_arm64 ;;
	windows/amd64) echo win_amd64 ;;
	*) echo "there is no platform $1; see $0" >&2 && return 1 ;;
	esac
}
[ $# -gt 0 ] || set -- linux/amd64 linux/arm64 darwin/amd64 darwin/arm64 windows/amd64

scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
for platform in "$@"; do
	tag=$(wheel_platform "$platform")
	name=suffice-$version-${platform/\//-}
	program=$scratch/$name/suffice
	[[ $platform != windows/* ]] || program+=.exe
	# The tag leaves out parts of a client for Google Cloud Storage that the Temporal server brings, and suffice never uses.
	CGO_ENABLED=0 GOOS=${platform%/*} GOARCH=${platform#*/} \
		go build -trimpath -tags disable_grpc_modules -ldflags='-s -w' -o "$program" ./cmd/suffice
	SUFFICE_WHEEL_PROGRAM=$program SUFFICE_WHEEL_PLATFORM=$tag python3 -m pip wheel -q --no-deps -w "$out" ./sdk/python
	cp LICENSE README.md "$scratch/$name"
	if [[ $platform == windows/* ]]; then
		(cd "$scratch" && python3 -m zipfile -c "$out/$name.zip" "$name")
	else
		tar -czf "$out/$name.tar.gz" -C "$scratch" "$name"
	fi
done
cd "$out"
shasum -a 256 suffice-"$version"-* >SHA256SUMS
cat SHA256SUMS
