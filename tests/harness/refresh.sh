#!/usr/bin/env bash
# Shows the real Codex CLI keeping one login between two live boxes and the outside, where each refresh token works once.
#
#   [DELEGATION=path/to/binary] [HARNESSES=folder/of/programs] tests/harness/refresh.sh
#
# It needs what run.sh does. Codex has a scratch home, sees only loopback, and takes its tokens from issuer.py.
set -euo pipefail

here=$(dirname "$(realpath "$0")")
# shellcheck source=tests/harness/common.sh
source "$here/common.sh"

fail() {
  echo "FAIL: $1" >&2
  tail -n 20 ~/*.log >&2
  exit 1
}

await() {
  local tries
  for ((tries = 0; tries < 600; tries++)); do
    [[ ! -s $1 ]] || return 0
    sleep 0.1
  done
  fail "$1 never appeared"
}

refreshes() { grep -c refreshed ~/issuer.log || true; }

log_in() {
  local expired=e30.eyJleHAiOjF9.c2ln
  mkdir ~/.codex
  jq -n --arg jwt "$expired" '{
    auth_mode: "chatgpt",
    tokens: {id_token: $jwt, access_token: $jwt, refresh_token: "refresh-0", account_id: "a"},
    last_refresh: "2020-01-01T00:00:00Z"
  }' >~/.codex/auth.json
}

# Writes a `codex` that holds its box open, and runs the real one each time the file `go` appears.
write_waiting_codex() {
  mkdir ~/waiting
  cat >~/waiting/codex <<'EOF'
#!/bin/sh
echo yes >ready
until [ -e stop ]; do
  if rm go 2>/dev/null; then
    timeout 8 codex debug models >/dev/null
    echo yes >done
  fi
  sleep 0.1
done
EOF
  chmod +x ~/waiting/codex
}

scenario() {
  local place before runs=()
  ip link set lo up
  python3 "$1" >~/issuer.log 2>/dev/null &
  await ~/issuer.log
  CODEX_REFRESH_TOKEN_URL_OVERRIDE=http://127.0.0.1:$(head -n 1 ~/issuer.log)/token
  export CODEX_REFRESH_TOKEN_URL_OVERRIDE
  log_in
  echo "chatgpt_base_url = '$CODEX_REFRESH_TOKEN_URL_OVERRIDE'
openai_base_url = '$CODEX_REFRESH_TOKEN_URL_OVERRIDE'" >~/.codex/config.toml
  write_waiting_codex
  for place in one two; do
    git init -q -b main ~/$place
    cd ~/$place
    delegation setup codex --no-passphrase &>>~/setup.log
    delegation start -- ~/waiting/codex </dev/null &>~/$place.log &
    runs+=($!)
    await ready
  done

  for place in one two outside one; do
    before=$(refreshes)
    if [[ $place == outside ]]; then
      timeout 8 codex debug models >/dev/null 2>~/outside.log || true
    else
      rm -f ~/$place/done
      touch ~/$place/go
      await ~/$place/done
    fi
    (($(refreshes) > before)) || fail "Codex did not refresh in $place"
    sleep 1
  done
  touch ~/{one,two}/stop
  wait "${runs[@]}"
  same 'the tokens that were used twice' "$(grep -c reused ~/issuer.log || true)" 0
  same "the user's token" "$(jq -r .tokens.refresh_token ~/.codex/auth.json)" "refresh-$(refreshes)"
  echo "PASS codex, $(refreshes) refreshes"
}

binary=$(realpath -e "${DELEGATION:-$here/../../target/release/delegation}")
programs=$(programs_of codex)
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
install -D "$binary" "$scratch/bin/delegation"
mkdir "$scratch/home"
env -i HOME="$scratch/home" PATH="$scratch/bin:$programs:$PATH" \
  unshare --map-root-user --net --pid --mount-proc --kill-child \
  bash -euo pipefail -c "$(declare -f); scenario \"\$@\"" refresh.sh "$here/issuer.py" </dev/null
