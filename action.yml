name: context-diet
description: Checks agents' instruction files, shows which sections grew, and guards protected rules
branding:
  icon: scissors
  color: green

inputs:
  directory:
    description: The folder that the agent starts in
    default: .
  base:
    description: The revision to compare with. Empty for none
    default: ${{ github.event.pull_request.base.sha || github.event.merge_group.base_sha }}
  strict:
    description: Fail on a warning too
    default: "false"
  comment:
    description: "Keep one comment on the pull request up to date. Needs `pull-requests: write`"
    default: "false"
  token:
    description: The token for that comment
    default: ${{ github.token }}
  program:
    description: The path of an installed context-diet. By default the action builds its own
    default: ""

outputs:
  sarif:
    description: The path of the findings as SARIF
    value: ${{ steps.check.outputs.sarif }}
  markdown:
    description: The path of the findings as Markdown
    value: ${{ steps.check.outputs.markdown }}

runs:
  using: composite
  steps:
    - name: Build
      if: inputs.program == ''
      shell: bash
      working-directory: ${{ github.action_path }}
      run: npm run build
    - name: Check
      id: check
      shell: bash
      run: bash "$GITHUB_ACTION_PATH/scripts/action.sh"
      env:
        PROGRAM: ${{ inputs.program }}
        DIRECTORY: ${{ inputs.directory }}
        BASE: ${{ inputs.base }}
        STRICT: ${{ inputs.strict }}
        PULL_REQUEST: ${{ inputs.comment == 'true' && github.event.pull_request.number || '' }}
        GH_TOKEN: ${{ inputs.comment == 'true' && inputs.token || '' }}
