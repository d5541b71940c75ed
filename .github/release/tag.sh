#!/bin/bash
# Usage: tag.sh VERSION IMAGE@DIGEST
# Tags a commit, off every branch, whose action.yml pins the image, and moves the major version's tag to it.
# Branches keep no pin, so that "uses: ./" runs the code beside it.
set -euo pipefail
version=$1 image=$2
if [[ ! $image =~ ^[a-z0-9./-]+@sha256:[0-9a-f]{64}$ ]]; then
  echo "$image is not an image with a digest" >&2
  exit 1
fi

git checkout --quiet --detach
sed -i "s|^\( *VERIFIER_IMAGE:\) \"\"$|\1 $image|" action.yml
# With no line to fill in there is nothing to commit, and this fails.
git -c user.name='github-actions[bot]' -c user.email='41898282+github-actions[bot]@users.noreply.github.com' \
  commit --quiet --message "Pin the image of $version" action.yml
git tag "$version"
git tag --force "${version%%.*}"
