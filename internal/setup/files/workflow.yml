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
      - uses: actions/checkout@v7
        with:
          persist-credentials: false
      - uses: vanmarkic/agent-verifier@v1
