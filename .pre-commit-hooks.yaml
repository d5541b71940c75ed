- id: agent-verify
  name: agent-verify
  description: Reports edits that weaken the tests or checks.
  entry: agent-verify
  args: [policy]
  language: golang
  pass_filenames: false
  always_run: true
  stages: [pre-commit, pre-push, manual]
  minimum_pre_commit_version: 3.2.0
