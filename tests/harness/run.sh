#!/usr/bin/env bash
# Shows delegation governing real harnesses from npm: an edit passes, a push waits for approval, a revocation blocks.
#
#   [DELEGATION=path/to/binary] tests/harness/run.sh [gemini] [codex]
#
# It needs Linux with user namespaces, Node 20 or newer, Python 3.10 or newer, git, jq and ip. Only the install uses the
# network. Each harness runs with a scratch home, sees only loopback, and takes its tool calls from model.py.
set -euo pipefail

fail() {
  echo "FAIL $harness: $1" >&2
  tail -n 40 "$HOME/harness.log" "$HOME/model.log" >&2
  exit 1
}

same() { [[ $2 == "$3" ]] || fail "$1: expected '$3', got '$2'"; }

start_gemini() {
  mkdir -p ~/.gemini
  jq -n '{
    security: {auth: {selectedType: "gemini-api-key"}},
    privacy: {usageStatisticsEnabled: false},
    telemetry: {enabled: false},
    general: {enableAutoUpdate: false, enableAutoUpdateNotification: false}
  }' >~/.gemini/settings.json
  jq -n '{(env.PWD): "TRUST_FOLDER"}' >~/.gemini/trustedFolders.json
  GEMINI_API_KEY=unused GOOGLE_GEMINI_BASE_URL=$1 delegation run start -- gemini --yolo -m gemini-2.5-pro -p Work.
}

start_codex() {
  mkdir -p ~/.codex
  cat >~/.codex/config.toml <<EOF
model_provider = "scripted"
model_providers.scripted = { name = "scripted", base_url = "$1" }
approval_policy = "never"
sandbox_mode = "danger-full-access"
check_for_update_on_startup = false
analytics.enabled = false
feedback.enabled = false
projects."$PWD".trust_level = "trusted"
EOF
  # The flag stands in for a user who trusts the hook under /hooks. Codex silently skips an untrusted one.
  delegation run start -- codex exec --dangerously-bypass-hook-trust Work.
}

# call write FILE | call shell COMMAND: has the model make that call, and leaves the harness's answer in $result.
call() {
  jq -nc --arg tool "$harness $1" --arg it "$2" '
    def script(f; input): {type: "custom_tool_call", name: "exec", input: "text(await tools.\(f)(\(input | tojson)))"};
    {
      "gemini write": {name: "write_file", args: {file_path: $it, content: "hello\n"}},
      "gemini shell": {name: "run_shell_command", args: {command: $it}},
      "codex write": script("apply_patch"; "*** Begin Patch\n*** Add File: \($it)\n+hello\n*** End Patch\n"),
      "codex shell": script("exec_command"; {cmd: $it})
    }[$tool]' >&"${model[1]}"
  read -r -t 90 -u "${model[0]}" result || fail "no result for $*"
  echo "$harness: $* -> $result"
}

pushed() { git -C ~/remote.git for-each-ref --format='%(objectname)'; }

scenario() {
  harness=$1
  ip link set lo up
  git config --global user.name agent
  git config --global user.email agent@example.com
  git init -q --bare ~/remote.git
  git init -q -b main ~/site
  cd ~/site
  git remote add origin ~/remote.git
  delegation setup "$harness" --no-passphrase

  coproc model { python3 "$2" 2>~/model.log; }
  read -r -u "${model[0]}" port
  "start_$harness" "http://127.0.0.1:$port" </dev/null &>~/harness.log &
  local supervisor=$! to_model=${model[1]}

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

  delegation grant revoke "$(delegation grant list -q)"
  call write late.txt
  [[ ! -e late.txt ]] || fail 'an edit went through after the revocation'
  [[ $result == *revoked* ]] || fail 'the denial does not name the revocation'

  exec {to_model}>&-
  wait "$supervisor" || fail "run start exited with $?"

  same 'the audit log' "$(delegation audit list --json | jq -r '
    .entries[] | if .decision then "\(.action) \(.decision) \(.reason)"
      elif .type == "action.finished" then "finished" else empty end')" 'fs.write allow allowed
finished
git.write allow allowed
finished
git.push propose needs_approval
git.push allow approved
finished
fs.write deny revoked'
  delegation audit verify
  echo "PASS $harness"
}

declare -A packages=([gemini]=@google/gemini-cli@0.72.0 [codex]=@openai/codex@0.177.3)
here=$(dirname "$(realpath "$0")")
binary=$(realpath -e "${DELEGATION:-$here/../../target/release/delegation}")
(($#)) || set -- gemini codex
(($(node -p 'parseInt(process.versions.node)') >= 20)) || { echo 'This needs Node 20 or newer.' >&2; exit 1; }

scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
install -D "$binary" "$scratch/bin/delegation"

for name; do
  package=${packages[$name]:?is neither gemini nor codex}
  prefix=${XDG_CACHE_HOME:-$HOME/.cache}/delegation-harness/$name-${package##*@}
  npm install --prefix "$prefix" --prefer-offline --ignore-scripts --no-audit --no-fund "$package"
  mkdir "$scratch/$name"
  # The process namespace ends the model and the harness however the scenario ends.
  env -i HOME="$scratch/$name" PATH="$scratch/bin:$prefix/node_modules/.bin:$PATH" \
    unshare --map-root-user --net --pid --mount-proc --kill-child \
    bash -euo pipefail -c "$(declare -f); scenario \"\$@\"" run.sh "$name" "$here/model.py" </dev/null
done
