# The names of inputs and outputs are a public contract. docs/ci.md describes them.
name: whyplan
description: Explains a Terraform or OpenTofu plan in a pull request comment, and can fail on its risks

inputs:
  files:
    description: Plans in any form, and their lock files, one path a line
    required: true
  project:
    description: A name for this plan. Each name has a comment of its own
  fail-on:
    description: Severities or kinds of risk, separated by commas, that fail the step
  viewer-url:
    description: Where you host the whyplan page. The comment links to the whole report there
  no-values:
    description: Whether to leave attribute values out of every report
    default: "false"
  config:
    description: The settings file, if it is not whyplan.toml at the root of the workspace
  comment:
    description: Whether to comment on the pull request
    default: "true"
  token:
    description: The token that writes the comment
    default: ${{ github.token }}
  binary:
    description: An installed whyplan command. Without it, the action builds its own version with Cargo

outputs:
  severity:
    description: critical, high, medium, low or none. Empty if there is no report
    value: ${{ steps.whyplan.outputs.severity }}
  complete:
    description: true, or false if the plan is errored, targeted, cut off or unreadable
    value: ${{ steps.whyplan.outputs.complete }}
  json-report:
    description: The path of the JSON report
    value: ${{ steps.whyplan.outputs.json-report }}
  html-report:
    description: The path of the HTML report
    value: ${{ steps.whyplan.outputs.html-report }}

runs:
  using: composite
  steps:
    - id: whyplan
      shell: bash
      # An expression inside `run` would be pasted into the script, so inputs go through `env`.
      run: node "$GITHUB_ACTION_PATH/action/main.js"
      env:
        INPUT_FILES: ${{ inputs.files }}
        INPUT_PROJECT: ${{ inputs.project }}
        INPUT_FAIL_ON: ${{ inputs.fail-on }}
        INPUT_VIEWER_URL: ${{ inputs.viewer-url }}
        INPUT_NO_VALUES: ${{ inputs.no-values }}
        INPUT_CONFIG: ${{ inputs.config }}
        INPUT_COMMENT: ${{ inputs.comment }}
        INPUT_TOKEN: ${{ inputs.token }}
        INPUT_BINARY: ${{ inputs.binary }}
