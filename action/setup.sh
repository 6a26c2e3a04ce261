#!/usr/bin/env bash
# The one step of action.yml: builds delegation unless it is on PATH, and points the job's later steps at the server.
set -euo pipefail

fail() {
  echo "::error::$1"
  exit 1
}

# A line break would let an input set other variables.
[[ $SERVER =~ ^[[:graph:]]+$ ]] || fail "url has to be the server's address"
[[ $AUDIENCE =~ ^[[:print:]]+$ ]] || fail "audience has to be one line of text"
[[ -n ${ACTIONS_ID_TOKEN_REQUEST_URL:-} ]] || fail "the job cannot get an OIDC token; give it the permission id-token: write"

if ! command -v delegation >/dev/null; then
  # The checkout's own cargo settings must have no say in the build.
  cd "$GITHUB_ACTION_PATH"
  cargo install --locked --path . --root "$RUNNER_TEMP/delegation"
  echo "$RUNNER_TEMP/delegation/bin" >>"$GITHUB_PATH"
fi

printf '%s\n' "DELEGATION_URL=$SERVER" "DELEGATION_OIDC_AUDIENCE=$AUDIENCE" >>"$GITHUB_ENV"
