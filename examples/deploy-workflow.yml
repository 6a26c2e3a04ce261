# A GitHub Actions job that deploys once that has been approved, and stores no secret. docs/ci.md has the steps.
name: deploy
on:
  push:
    branches: [main]
permissions:
  contents: read
  id-token: write
jobs:
  deploy:
    runs-on: ubuntu-latest
    timeout-minutes: 60
    steps:
      - uses: actions/checkout@v4
      - uses: acme/delegation@main # your copy of this repository; pin it to a commit
        with:
          url: https://delegation.example.com
      - name: Wait for approval, then deploy
        run: |
          DELEGATION_BEARER=$(delegation grant mint -q)
          export DELEGATION_BEARER
          delegation exec --wait 30m --action service.deploy --destination prod/web -- ./deploy
