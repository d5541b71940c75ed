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
  verify:
    runs-on: ubuntu-latest
    steps:
      - uses: actions/checkout@3d3c42e5aac5ba805825da76410c181273ba90b1 # v7.0.1
        with:
          persist-credentials: false
      # This runs the change's own verifier, so it tries the Action and does not stand in for a review.
      - uses: ./
        with:
          image: golang:1.26-bookworm
