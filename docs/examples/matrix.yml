name: agent-verifier

on:
  pull_request:
  pull_request_review:
    types: [submitted, edited, dismissed]
  merge_group:
  push:
    branches: [main]

permissions:
  contents: read
  checks: write
  pull-requests: read

jobs:
  plan:
    runs-on: ubuntu-latest
    outputs:
      matrix: ${{ steps.plan.outputs.matrix }}
    steps:
      - uses: actions/checkout@v7
        with:
          persist-credentials: false
      - id: plan
        uses: vanmarkic/agent-verifier@v1
        with:
          plan: true

  gate:
    needs: plan
    strategy:
      fail-fast: false
      matrix: ${{ fromJSON(needs.plan.outputs.matrix) }}
    runs-on: ubuntu-latest
    steps:
      - uses: actions/checkout@v7
        with:
          persist-credentials: false
      - id: verify
        uses: vanmarkic/agent-verifier@v1
        with:
          gate: ${{ matrix.gate }}
      - if: ${{ !cancelled() && steps.verify.outputs.report }}
        uses: actions/upload-artifact@v7
        with:
          name: report-${{ strategy.job-index }}
          path: ${{ steps.verify.outputs.report }}
          overwrite: true

  verdict:
    needs: gate
    # A skipped job counts as passed, so this one runs whatever happened to the others.
    if: always()
    runs-on: ubuntu-latest
    steps:
      - uses: actions/download-artifact@v8
        continue-on-error: true
        with:
          pattern: report-*
          path: reports
      - uses: vanmarkic/agent-verifier@v1
        with:
          merge: reports
