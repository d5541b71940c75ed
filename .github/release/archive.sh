#!/bin/bash
# Usage: archive.sh VERSION DIR
# Builds agent-verify for this machine, packs it in DIR and prints the archive's path.
# The parsers are C, so each platform builds its own.
set -euo pipefail
version=$1
mkdir -p "$2"
out=$(cd "$2" && pwd)
cd "$(dirname "$0")/../.."

os=$(go env GOOS)
name=agent-verify_${version}_${os}_$(go env GOARCH)
flags="-s -w -X github.com/vanmarkic/agent-verifier/internal/report.Version=$version"
# macOS has no static C library.
[[ $os == darwin ]] || flags+=" -extldflags -static"

stage=$(mktemp -d)
trap 'rm -rf "$stage"' EXIT
CGO_ENABLED=1 go build -trimpath -tags netgo,osusergo -ldflags "$flags" -o "$stage/" ./cmd/agent-verify
cp LICENSE "$stage/"
(cd "$stage" && tar -czf - -- *) >"$out/$name.tar.gz"
echo "$out/$name.tar.gz"
