name: Set up delegation
description: Lets a job ask a delegation server for grants with its OIDC token, so that it stores no secret
inputs:
  url:
    description: The server's address, such as https://delegation.example.com
    required: true
  audience:
    description: The audience of the job's entry in the policy's [[workloads]]
    default: delegation
runs:
  using: composite
  steps:
    - shell: bash
      env:
        SERVER: ${{ inputs.url }}
        AUDIENCE: ${{ inputs.audience }}
      run: bash "$GITHUB_ACTION_PATH/action/setup.sh"
