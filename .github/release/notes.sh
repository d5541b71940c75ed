#!/bin/bash
# Usage, at the repository's root: notes.sh VERSION
# Prints the version's section of CHANGELOG.md. Refuses one that does not announce changed verdicts.
set -euo pipefail
version=$1
refuse() {
  echo "$1" >&2
  exit 1
}

[[ $version =~ ^v[0-9]+\.[0-9]+\.[0-9]+$ ]] || refuse "$version is not a version such as v1.2.3."
previous=$(git tag --list 'v*.*.*' --sort=version:refname | tail -n 1)
sort --check=quiet --unique --version-sort <<<"$previous"$'\n'"$version" || refuse "$version is not newer than $previous."
notes=$(awk -v version="$version" '{ sub(/\r$/, "") } /^## / { inside = $2 == version; next } inside' CHANGELOG.md)
[[ $notes == *[![:space:]]* ]] || refuse "CHANGELOG.md has no section \"## $version\"."

# agrees CODE SAMPLES runs the integrity tests of one revision on the samples, and expected findings, of another.
agrees() (
  samples=':(glob)internal/integrity/**/testdata/**'
  dir=$(mktemp -d)
  trap 'rm -rf "$dir"' EXIT
  git archive "$1" | tar -x -C "$dir" &&
    git archive "$2" "$samples" | tar -x -C "$dir" &&
    go test -C "$dir" -trimpath ./internal/integrity/... >&2
)

if [[ -n $previous ]] && ! grep -qE '^[-*] +[`*]*VERDICT_BEHAVIOR_CHANGE' <<<"$notes"; then
  # The first shows a verdict that flipped; the second, a new sample that the last release judges otherwise.
  { agrees HEAD "$previous" && agrees "$previous" HEAD; } ||
    refuse "Verdicts on the samples differ from $previous's. Add an entry \"- VERDICT_BEHAVIOR_CHANGE: ...\" to $version in CHANGELOG.md."
fi
echo "$notes"
