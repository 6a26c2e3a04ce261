# A GitHub Actions job that may push only once a named person has approved. docs/server.md has the steps.
name: release
on: workflow_dispatch
permissions:
  contents: write
jobs:
  release:
    runs-on: self-hosted # with delegation on its PATH
    timeout-minutes: 40
    env:
      DELEGATION_URL: https://delegation.example.com
    steps:
      - uses: actions/checkout@v4
        with:
          fetch-depth: 0 # with only the last commit, git cannot tell that the push is a fast-forward
      - name: Wait for the approver, then push
        env:
          DELEGATION_TOKEN: ${{ secrets.DELEGATION_TOKEN }}
        run: |
          DELEGATION_BEARER=$(delegation grant mint -q --wait 30m --consent-id dcons_releases \
            --level scoped --ttl 10m --max-actions 1 \
            --action git.push --destination "github.com/$GITHUB_REPOSITORY")
          export DELEGATION_BEARER
          delegation exec -- git push origin HEAD:release
