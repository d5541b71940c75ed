name: agent-verifier
description: A deterministic verdict on a change written by a coding agent. Reports weakened tests, and runs your checks where the change cannot touch the verdict.
author: vanmarkic
branding:
  icon: check-circle
  color: green

inputs:
  profile:
    description: policy, fast, agent or full.
    default: agent
  base:
    description: A branch, tag or commit id to compare with, in place of the event's own.
    default: ""
  token:
    description: Fetches history, reads reviews and posts the check run. No gate sees it.
    default: ${{ github.token }}
  image:
    description: A toolchain image to run the gates in, such as golang:1.26. It must have git. The default has Node.
    default: ""
  gate:
    description: Run only this gate and what it depends on. The result is at best PARTIAL, and is posted under another name.
    default: ""
  env:
    description: Names of the variables that gates inherit, separated by commas or white space. Their values are masked.
    default: ""
  working-directory:
    description: The project's folder, relative to the workspace.
    default: .
  report-only:
    description: Show the verdict, and never fail the job.
    default: "false"
  cache:
    description: A folder outside the workspace that keeps package and build caches. Save it with actions/cache.
    default: ""
  carry:
    description: Ignored paths of the checkout to copy in for the gates, one a line, relative to the repository's root.
    default: ""
  network:
    description: The Docker network of the gates, such as the job's own where it has services.
    default: ""
  plan:
    description: Run nothing, and set the output matrix.
    default: "false"
  merge:
    description: A folder that holds the reports of gate jobs. Gives the one verdict from them.
    default: ""

outputs:
  status:
    description: PASS, PARTIAL, FAIL, ERROR or INCOMPLETE.
    value: ${{ steps.verify.outputs.status }}
  primary-failure:
    description: The code of the failure to fix first, such as TEST_SKIPPED. Empty if there is none.
    value: ${{ steps.verify.outputs.primary-failure }}
  report:
    description: The path of the JSON report.
    value: ${{ steps.verify.outputs.report }}
  sarif:
    description: The path of the SARIF file.
    value: ${{ steps.verify.outputs.sarif }}
  matrix:
    description: With plan, the job matrix as JSON.
    value: ${{ steps.verify.outputs.matrix }}

runs:
  using: composite
  steps:
    - id: verify
      shell: bash
      run: exec bash "$GITHUB_ACTION_PATH/entrypoint/launch.sh"
      env:
        # A release writes its image's digest here. While it is empty, the image is built from source.
        VERIFIER_IMAGE: ""
        INPUT_PROFILE: ${{ inputs.profile }}
        INPUT_BASE: ${{ inputs.base }}
        INPUT_TOKEN: ${{ inputs.token }}
        INPUT_IMAGE: ${{ inputs.image }}
        INPUT_GATE: ${{ inputs.gate }}
        INPUT_ENV: ${{ inputs.env }}
        INPUT_WORKING_DIRECTORY: ${{ inputs.working-directory }}
        INPUT_REPORT_ONLY: ${{ inputs.report-only }}
        INPUT_CACHE: ${{ inputs.cache }}
        INPUT_CARRY: ${{ inputs.carry }}
        INPUT_NETWORK: ${{ inputs.network }}
        INPUT_PLAN: ${{ inputs.plan }}
        INPUT_MERGE: ${{ inputs.merge }}
