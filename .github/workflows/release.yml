name: release

# Started by hand, since the tag must hold the digest of an image that is built first.
on:
  workflow_dispatch:
    inputs:
      version:
        description: The version, such as v1.2.3. CHANGELOG.md must have its section.
        required: true

concurrency: release

permissions:
  contents: read

defaults:
  run:
    shell: bash

env:
  VERSION: ${{ inputs.version }}
  IMAGE: ghcr.io/vanmarkic/agent-verifier

jobs:
  check:
    runs-on: ubuntu-24.04
    steps:
      - name: Release only from the default branch
        if: github.ref_name != github.event.repository.default_branch
        run: exit 1
      - uses: actions/checkout@3d3c42e5aac5ba805825da76410c181273ba90b1 # v7.0.1
        with:
          fetch-depth: 0
          persist-credentials: false
      - uses: actions/setup-go@b7ad1dad31e06c5925ef5d2fc7ad053ef454303e # v7.0.0
        with:
          go-version-file: go.mod
          cache: false
      - run: bash .github/release/notes.sh "$VERSION" > "$RUNNER_TEMP/notes.md"
      - run: bash .ci/run
      - uses: actions/upload-artifact@bbbca2ddaa5d8feaa63e36b76fdaad77386f024f # v7.0.0
        with:
          name: notes
          path: ${{ runner.temp }}/notes.md

  binary:
    needs: check
    strategy:
      matrix:
        os: [ubuntu-24.04, ubuntu-24.04-arm, macos-15, macos-15-intel, windows-2025]
    runs-on: ${{ matrix.os }}
    steps:
      - uses: actions/checkout@3d3c42e5aac5ba805825da76410c181273ba90b1 # v7.0.1
        with:
          persist-credentials: false
      - uses: actions/setup-go@b7ad1dad31e06c5925ef5d2fc7ad053ef454303e # v7.0.0
        with:
          go-version-file: go.mod
          cache: false
      - run: go test ./internal/gate/process ./internal/store
      - run: bash .github/release/archive.sh "$VERSION" dist
      - name: Run what was packed
        run: |
          mkdir unpacked
          tar -xzf dist/*.tar.gz -C unpacked
          unpacked/agent-verify policy --base HEAD --head HEAD
      - uses: actions/upload-artifact@bbbca2ddaa5d8feaa63e36b76fdaad77386f024f # v7.0.0
        with:
          name: archive-${{ matrix.os }}
          path: dist/*.tar.gz

  image:
    needs: check
    strategy:
      matrix:
        include:
          - { os: ubuntu-24.04, arch: amd64 }
          - { os: ubuntu-24.04-arm, arch: arm64 }
    runs-on: ${{ matrix.os }}
    permissions:
      contents: read
      packages: write
    env:
      ARCH: ${{ matrix.arch }}
    steps:
      - uses: actions/checkout@3d3c42e5aac5ba805825da76410c181273ba90b1 # v7.0.1
        with:
          persist-credentials: false
      - run: docker build --build-arg VERSION --tag "$IMAGE:$VERSION-$ARCH" .
      - name: Run what was built
        run: docker run --rm -v "$PWD:/checkout/repo:ro" "$IMAGE:$VERSION-$ARCH" policy --base HEAD
      - run: docker login ghcr.io --username "$GITHUB_ACTOR" --password-stdin <<< "$GH_TOKEN"
        env:
          GH_TOKEN: ${{ github.token }}
      - run: docker push "$IMAGE:$VERSION-$ARCH"

  publish:
    needs: [binary, image]
    runs-on: ubuntu-24.04
    permissions:
      contents: write
      packages: write
      id-token: write
      attestations: write
    steps:
      - uses: actions/checkout@3d3c42e5aac5ba805825da76410c181273ba90b1 # v7.0.1
        with:
          fetch-depth: 0
      - uses: actions/download-artifact@3e5f45b2cfb9172054b4087a40e8e0b5a5461e7c # v8.0.1
        with:
          path: dist
          merge-multiple: true
      - run: docker login ghcr.io --username "$GITHUB_ACTOR" --password-stdin <<< "$GH_TOKEN"
        env:
          GH_TOKEN: ${{ github.token }}
      - id: image
        name: Join the images under one digest
        run: |
          docker buildx imagetools create --tag "$IMAGE:$VERSION" "$IMAGE:$VERSION-amd64" "$IMAGE:$VERSION-arm64"
          digest=$(docker buildx imagetools inspect "$IMAGE:$VERSION" --format '{{json .Manifest}}' | jq -er .digest)
          echo "digest=$digest" >> "$GITHUB_OUTPUT"
      - uses: actions/attest@1e69f48acb82d1966a394da916b4c1698aa569d6 # v4.2.2
        with:
          subject-name: ${{ env.IMAGE }}
          subject-digest: ${{ steps.image.outputs.digest }}
          push-to-registry: true
          create-storage-record: false
      - uses: actions/attest@1e69f48acb82d1966a394da916b4c1698aa569d6 # v4.2.2
        with:
          subject-path: dist/*.tar.gz
      - name: Tag, publish, and move the major version last
        env:
          DIGEST: ${{ steps.image.outputs.digest }}
          GH_TOKEN: ${{ github.token }}
        run: |
          bash .github/release/tag.sh "$VERSION" "$IMAGE@$DIGEST"
          git push origin "refs/tags/$VERSION"
          (cd dist && sha256sum -- *.tar.gz > checksums.txt)
          gh release create "$VERSION" --verify-tag --title "$VERSION" --notes-file dist/notes.md dist/*.tar.gz dist/checksums.txt
          docker buildx imagetools create --tag "$IMAGE:${VERSION%%.*}" "$IMAGE@$DIGEST"
          git push --force origin "refs/tags/${VERSION%%.*}"
