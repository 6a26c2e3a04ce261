#!/usr/bin/env bash
# Shows delegation governing real harnesses from npm: an edit passes, and a push waits for approval.
#
#   [DELEGATION=path/to/binary] [HARNESSES=folder/of/programs] [WAYS=…] tests/harness/run.sh [claude] [codex] [gemini] [copilot] [opencode]
#
# Each harness is tried in four ways:
#   boxed      `delegation start`, where `setup` left a hook that names an older binary, which refuses every call
#   start      `delegation start --unconfined`, which must write nothing into the project or the user's settings
#   both       `delegation start --unconfined` where `setup` left its hook, which must give one decision for each call
#   installed  `delegation run start` with that hook, where a revocation must block the next call
# Copilot CLI calls Claude Code's hook too, so in all but `start` that one is installed as well.
#
# It needs Linux with user namespaces, Node 20 or newer, Python 3.10 or newer, git, jq, ip and bubblewrap. Only the install uses the
# network. Each harness runs with a scratch home, sees only loopback, and takes its tool calls from model.py.
set -euo pipefail

here=$(dirname "$(realpath "$0")")
# shellcheck source=tests/harness/common.sh
source "$here/common.sh"

fail() {
  echo "FAIL $harness, $way: $1" >&2
  tail -n 40 "$HOME/harness.log" "$HOME/model.log" >&2
  exit 1
}

# Each `prepare_` function writes the user's settings, names their file in $settings, and leaves the command in $words.
prepare_claude() {
  settings=~/.claude/settings.json
  # Every user is root in this namespace, so their folders in /tmp would have one name.
  export CLAUDE_CODE_TMPDIR=$HOME
  mkdir -p ~/.claude
  # The run's hook has to win over a setting that turns hooks off.
  jq -n --arg way "$way" '{disableAllHooks: ($way == "start")}' >"$settings"
  # The calls are permitted only by this `--settings`, so they show that it is kept.
  words=(claude -p Work. --permission-mode manual --settings '{"permissions": {"allow": ["Bash", "Write"]}}')
}

prepare_gemini() {
  settings=~/.gemini/settings.json
  mkdir -p ~/.gemini
  jq -n '{
    security: {auth: {selectedType: "gemini-api-key"}},
    privacy: {usageStatisticsEnabled: false},
    telemetry: {enabled: false},
    general: {enableAutoUpdate: false, enableAutoUpdateNotification: false}
  }' >"$settings"
  jq -n '{(env.PWD): "TRUST_FOLDER"}' >~/.gemini/trustedFolders.json
  export GEMINI_API_KEY=unused GOOGLE_GEMINI_BASE_URL=$MODEL_URL
  words=(gemini --yolo -m gemini-2.5-pro -p Work.)
}

prepare_codex() {
  settings=~/.codex/config.toml
  mkdir -p ~/.codex
  cat >"$settings" <<EOF
model_provider = "scripted"
model_providers.scripted = { name = "scripted", base_url = "$MODEL_URL" }
approval_policy = "never"
check_for_update_on_startup = false
analytics.enabled = false
feedback.enabled = false
projects."$PWD".trust_level = "trusted"
EOF
  # In the box, `start` turns Codex's sandbox off.
  [[ $way == boxed ]] || echo 'sandbox_mode = "danger-full-access"' >>"$settings"
  case $way in
    # The run's hook has to win over a setting that turns hooks off, and to outlast a `-c` after the subcommand.
    start)
      echo 'features.hooks = false' >>"$settings"
      words=(codex exec -c hide_agent_reasoning=true Work.)
      ;;
    both | boxed)
      trust_installed_codex_hook >>"$settings"
      words=(codex exec Work.)
      ;;
    # The flag stands in for a user who trusts the hook under /hooks. Codex silently skips an untrusted one.
    installed) words=(codex exec --dangerously-bypass-hook-trust Work.) ;;
  esac
}

prepare_copilot() {
  settings=~/.copilot/settings.json
  mkdir -p ~/.copilot
  # The run's hook has to win over a setting of the user's that turns hooks off.
  jq -n --arg way "$way" '{disableAllHooks: ($way == "start")}' >"$settings"
  jq -n '{trustedFolders: [env.PWD]}' >~/.copilot/config.json
  export COPILOT_PROVIDER_BASE_URL=$MODEL_URL COPILOT_MODEL=scripted COPILOT_OFFLINE=true
  words=(copilot --yolo -p Work.)
}

prepare_opencode() {
  settings=~/.config/opencode/opencode.json
  mkdir -p ~/.config/opencode
  jq -n '{
    "$schema": "https://opencode.ai/config.json",
    model: "scripted/scripted",
    provider: {scripted: {npm: "@ai-sdk/openai-compatible", options: {baseURL: env.MODEL_URL}, models: {scripted: {}}}}
  }' >"$settings"
  # In each folder of settings, opencode would first install a library from npm, which our plugin does not use.
  local folder
  for folder in ~/.config/opencode .opencode; do
    [[ -d $folder ]] || continue
    mkdir "$folder/node_modules"
    touch "$folder/.gitignore"
    echo '{"packages": {"": {"dependencies": {"@opencode-ai/plugin": "*"}}}}' >"$folder/package-lock.json"
  done
  export OPENCODE_DISABLE_MODELS_FETCH=1
  words=(opencode run Work.)
}

# Prints what Codex saves when a user trusts the project's hook for calls under /hooks.
trust_installed_codex_hook() {
  local digest
  digest=$(jq -cjS '.hooks.PreToolUse[0] | .event_name = "pre_tool_use" | .hooks[0].async = false' .codex/hooks.json | sha256sum)
  echo "hooks.state.\"$PWD/.codex/hooks.json:pre_tool_use:0:0\".trusted_hash = \"sha256:${digest%% *}\""
}

call() {
  echo "$harness, $way: $*"
  send "$harness" "$@"
  receive
}

edit_and_push() {
  call write note.txt
  same 'the edit' "$(cat note.txt)" hello
  call shell 'git add note.txt && git commit -m Note'
  same 'the commit' "$(git show main:note.txt)" hello

  call shell 'git push origin main'
  same 'the remote after a held push' "$(pushed)" ''
  [[ $result =~ delegation\ proposal\ approve\ (prop_[a-z0-9]+) ]] || fail 'the denial names no proposal'
  delegation proposal approve "${BASH_REMATCH[1]}"
  call shell 'git push origin main'
  same 'the remote after an approved push' "$(pushed)" "$(git rev-parse main)"
}

revoke_and_edit() {
  delegation grant revoke "$(delegation grant list -q)"
  call write late.txt
  [[ ! -e late.txt ]] || fail 'an edit went through after the revocation'
  [[ $result == *revoked* ]] || fail 'the denial does not name the revocation'
}

# Every file that is not the agent's own work, and the user's settings.
belongings() {
  find . -path ./.git -prune -o ! -name note.txt -print | sort
  find . "$settings" -path ./.git -prune -o -type f ! -name note.txt -exec sha256sum {} + | sort
}

# set_up PROGRAM
set_up() {
  "$1" setup "$harness" --no-passphrase
  if [[ $harness == copilot && $way != start ]]; then
    "$1" hook install claude
  fi
}

set_up_with_an_older_binary() {
  install -D "$(command -v delegation)" ~/older/delegation
  set_up ~/older/delegation
  printf '#!/bin/sh\necho this ledger is too new >&2\nexit 2\n' >~/older/delegation
}

scenario() {
  harness=$1 way=$2
  local front_door=(delegation start --unconfined) before supervisor expected='fs.write allow allowed
finished
git.write allow allowed
finished
git.push propose needs_approval
git.push allow approved
finished'
  ip link set lo up
  enter_new_project
  if [[ $way == boxed ]]; then
    set_up_with_an_older_binary
    front_door=(delegation start)
    # The hook leaves each push to the broker.
    expected=${expected/git.push propose needs_approval/$'git.push allow allowed\ngit.push propose needs_approval\nfinished'}
    expected=${expected/git.push allow approved/$'git.push allow allowed\ngit.push allow approved\nfinished'}
  else
    set_up delegation
  fi
  [[ $way != start ]] || git clean -dfxq
  [[ $way != installed ]] || front_door=(delegation run start)
  start_model "$3"
  "prepare_$harness"
  before=$(belongings)

  "${front_door[@]}" -- "${words[@]}" </dev/null &>~/harness.log &
  supervisor=$!
  edit_and_push
  if [[ $way == installed ]]; then
    revoke_and_edit
    expected+=$'\nfs.write deny revoked'
  fi
  end_turn
  wait "$supervisor" || fail "${front_door[*]} exited with $?"

  same 'the audit log' "$(decisions)" "$expected"
  same 'the project and the settings' "$(belongings)" "$before"
  if [[ $harness == gemini && $way != boxed ]]; then
    [[ $(gemini --list-sessions 2>&1) == *'sessions for this project (1)'* ]] || fail "the chat is not in the user's history"
  fi
  if [[ $harness == codex && $way =~ both|boxed ]]; then
    same 'the runs of two hooks for four calls' "$(grep -c 'hook: PreToolUse$' ~/harness.log)" 8
  fi
  delegation audit verify
  echo "PASS $harness, $way"
}

binary=$(realpath -e "${DELEGATION:-$here/../../target/release/delegation}")
(($#)) || set -- claude codex gemini copilot opencode
(($(node -p 'parseInt(process.versions.node)') >= 20)) || { echo 'This needs Node 20 or newer.' >&2; exit 1; }

scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
install -D "$binary" "$scratch/bin/delegation"

for name; do
  programs=$(programs_of "$name")
  for way in ${WAYS:-boxed start both installed}; do
    mkdir "$scratch/$name-$way"
    # The process namespace ends the model and the harness however the scenario ends.
    env -i HOME="$scratch/$name-$way" PATH="$scratch/bin:$programs:$PATH" \
      unshare --map-root-user --net --pid --mount-proc --kill-child \
      bash -euo pipefail -c "$(declare -f); scenario \"\$@\"" run.sh "$name" "$way" "$here/model.py" </dev/null
  done
done
