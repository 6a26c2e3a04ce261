# A GitLab job that deploys once that has been approved, and stores no secret. docs/ci.md has the steps.
deploy:
  # Its runner or image has delegation on its PATH.
  rules:
    - if: $CI_COMMIT_BRANCH == "main"
  timeout: 1h
  variables:
    DELEGATION_URL: https://delegation.example.com
  id_tokens:
    ID_TOKEN:
      aud: delegation
  script:
    - DELEGATION_OIDC_TOKEN_FILE=$(mktemp) && export DELEGATION_OIDC_TOKEN_FILE
    - printf %s "$ID_TOKEN" > "$DELEGATION_OIDC_TOKEN_FILE" && unset ID_TOKEN
    - DELEGATION_BEARER=$(delegation grant mint -q)
    - export DELEGATION_BEARER
    - delegation exec --wait 30m --action service.deploy --destination prod/web -- ./deploy
