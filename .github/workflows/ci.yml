name: ci

on:
  pull_request:
  merge_group:
  push:
    branches: [main]

permissions:
  contents: read

jobs:
  check:
    runs-on: ubuntu-latest
    steps:
      - uses: actions/checkout@v7
        with:
          persist-credentials: false
      - uses: actions/setup-go@v7
        with:
          go-version-file: go.mod
      - run: bash .ci/run
      # Isolation needs root, so its tests skip in the step above.
      - run: sudo env "PATH=$PATH" go test -buildvcs=false ./internal/gate/sandbox ./entrypoint/...

  native:
    strategy:
      fail-fast: false
      matrix:
        os: [macos-latest, windows-latest]
    runs-on: ${{ matrix.os }}
    steps:
      - uses: actions/checkout@v7
        with:
          persist-credentials: false
      - uses: actions/setup-go@v7
        with:
          go-version-file: go.mod
      - run: go build ./cmd/agent-verify
      - run: go test ./internal/gate/process ./internal/store ./internal/change/... ./internal/integrity/...

  e2e:
    runs-on: ubuntu-latest
    steps:
      - uses: actions/checkout@v7
        with:
          persist-credentials: false
      - uses: actions/setup-go@v7
        with:
          go-version-file: go.mod
      - run: python3 -m pip install --user pytest pytest-cov ruff mypy
      - run: go test -tags e2e -timeout 90m ./e2e
