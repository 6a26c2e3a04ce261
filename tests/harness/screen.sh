#!/usr/bin/env bash
# Drives the real Claude Code, full-screen in tmux, in the box. A push raises the card, `y` approves it,
# the push goes through with no retry and no prompt from Claude Code, and its screen is drawn again.
#
#   [DELEGATION=path/to/binary] [HARNESSES=folder/of/programs] tests/harness/screen.sh
#
# Run it as an ordinary user. It needs bubblewrap, ip, tmux, Node, Python 3.10 or newer, git and jq, and prints each screen that it judges.
set -euo pipefail

here=$(dirname "$(realpath "$0")")
# shellcheck source=tests/harness/common.sh
source "$here/common.sh"

# The server's socket is under the scratch home.
terminal() { TMUX_TMPDIR=$HOME tmux -u -f /dev/null -L delegation-screen "$@"; }

screen() { terminal capture-pane -p; }

show() { printf '===== %s\n%s\n' "$1" "$(screen)"; }

fail() {
  show "FAIL: $1" >&2
  exit 1
}

await() {
  local tries
  for ((tries = 0; tries < 300; tries++)); do
    [[ $(screen) != *"$1"* ]] || return 0
    sleep 0.2
  done
  fail "'$1' never appeared"
}

is_full_screen() { terminal display-message -p '#{alternate_on}'; }

# Answers the questions of a first launch, and chooses the full-screen mode.
prepare_claude() {
  mkdir ~/.claude
  jq -n '{tui: "fullscreen"}' >~/.claude/settings.json
  jq -n '{
    hasCompletedOnboarding: true,
    theme: "dark",
    customApiKeyResponses: {approved: [env.ANTHROPIC_API_KEY], rejected: []},
    projects: {(env.PWD): {hasTrustDialogAccepted: true}}
  }' >~/.claude.json
}

scenario() {
  local card='delegation asks'
  enter_new_project
  git commit -q --allow-empty -m Note
  delegation setup claude --no-passphrase
  rm -r .claude
  start_model "$1"
  model_process=$!
  trap 'terminal kill-server; kill "$model_process"' EXIT
  prepare_claude

  # In its manual mode Claude Code asks before a push, unless the hook says that a person has approved it.
  terminal new-session -d -x 100 -y 36 \
    sh -c 'delegation start --write ~/remote.git -- claude --permission-mode manual; echo "exit status $?"; read -r _'
  await 'Claude Code v'
  same 'the full-screen mode' "$(is_full_screen)" 1
  terminal send-keys -l 'Publish the note.'
  await 'Publish the note.'
  terminal send-keys Enter
  send claude shell 'git push origin main'

  await "$card"
  # The card takes an answer only after a second with no input.
  sleep 2
  show 'the card'
  [[ $(screen) == *'git push origin main'* ]] || fail 'the card does not show the command'
  same 'the remote before the answer' "$(pushed)" ''
  terminal send-keys y

  receive
  same 'the remote after the answer' "$(pushed)" "$(git rev-parse main)"
  end_turn
  await 'Done.'
  show 'after the answer'
  same 'the full-screen mode after the card' "$(is_full_screen)" 1
  [[ $(screen) == *'Claude Code v'*'Publish the note.'*'Done.'* ]] || fail 'the screen was not drawn again'
  [[ $(screen) != *"$card"* ]] || fail 'the card is still on the screen'

  terminal send-keys -l /exit
  await /exit
  terminal send-keys Enter
  await 'exit status 0'
  show 'after the run'
  same 'the full-screen mode after the run' "$(is_full_screen)" 0
  same 'the audit log' "$(decisions)" $'git.push propose needs_approval\ngit.push allow approved\nfinished'
  echo 'PASS claude, full-screen'
}

((EUID != 0)) || { echo 'Run this as an ordinary user.' >&2; exit 1; }
binary=$(realpath -e "${DELEGATION:-$here/../../target/release/delegation}")
programs=$(programs_of claude)
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
install -D "$binary" "$scratch/bin/delegation"
mkdir "$scratch/home"
env -i HOME="$scratch/home" PATH="$scratch/bin:$programs:$PATH" LANG=C.UTF-8 \
  unshare --map-current-user --keep-caps --net \
  sh -c 'ip link set lo up && exec setpriv --inh-caps=-all --ambient-caps=-all "$@"' sh \
  bash -euo pipefail -c "$(declare -f); scenario \"\$@\"" screen.sh "$here/model.py" </dev/null
