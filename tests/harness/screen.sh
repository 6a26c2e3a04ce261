#!/usr/bin/env bash
# Drives the real Claude Code, full-screen in tmux, in the box, from a fresh home. It fixes a test, commits, pushes a branch and
# opens a pull request. That takes two presses of `y`, its screen is drawn again after each, and the box never holds the token.
#
#   [DELEGATION=path/to/binary] [HARNESSES=folder/of/programs] tests/harness/screen.sh
#
# Run it as an ordinary user. It needs bubblewrap, ip, tmux, Node, Python 3.10 or newer, git, gh, openssl and jq, and prints each screen that it judges.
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

# A project with a failing test. Its pull requests go to a mock of GitHub, and its pushes to a folder that the box cannot see.
prepare_project() {
  enter_new_project
  echo 'echo 3' >sum.sh
  echo 'sh sum.sh | grep -x 4' >test.sh
  git add .
  git commit -qm Begin
  git push -qu origin main
  git remote set-url origin git@github.com:acme/site.git
  # In place of ssh, this runs git's last argument here.
  mkdir ~/acme
  ln -s ~/remote.git ~/acme/site.git
  # shellcheck disable=SC2016
  git config --global core.sshCommand 'cd && for last; do :; done && exec sh -c "$last" #'
  mkdir -p ~/.config/gh ~/api
  printf 'github.com:\n    user: acme\n    oauth_token: decoy-token-1234\n' >~/.config/gh/hosts.yml
}

# approve TEXT: waits for a card that has the text, and presses `y`.
approve() {
  await "$card"
  # The card takes an answer only after a second with no input.
  sleep 2
  show 'the card'
  [[ $(screen) == *"$1"* ]] || fail "the card does not show '$1'"
  terminal send-keys y
}

scenario() {
  local card='delegation asks' api_port
  prepare_project
  # The mock ends when its input closes, which is with this shell.
  read -r api_port < <(tail -f /dev/null --pid $$ | python3 "$2" ~/api)
  start_model "$1"
  model_process=$!
  trap 'terminal kill-server; kill "$model_process"' EXIT
  export HTTPS_PROXY=http://127.0.0.1:$api_port SSL_CERT_FILE=~/api/ca.pem
  prepare_claude

  terminal new-session -d -x 100 -y 36 \
    sh -c 'delegation start --no-passphrase --lend gh -- claude --permission-mode manual --allowedTools Bash; echo "exit status $?"; read -r _'
  await 'Claude Code v'
  same 'the full-screen mode' "$(is_full_screen)" 1
  terminal send-keys -l 'Fix the test.'
  await 'Fix the test.'
  terminal send-keys Enter
  send claude shell 'git switch -c fix && echo "echo 4" > sum.sh && sh test.sh && git commit -am "Mend the sum"'
  receive

  send claude shell 'git push -u origin fix'
  await "$card"
  same 'the remote before the answer' "$(pushed)" "$(git rev-parse main)"
  approve 'Mend the sum'
  receive
  same 'the remote after the answer' "$(pushed)" "$(git rev-parse fix main)"

  send claude shell 'gh pr create --fill'
  approve 'message.send to github.com/acme/site'
  receive
  same 'the pull requests with the token' "$(grep createPullRequest ~/api/requests | grep -c decoy-token-1234)" 1

  # The hook would refuse a search of the home that it could read.
  send claude shell "echo 'grep -rsl decoy-tok[e]n . ~ /tmp /run /etc /proc/[0-9]*/environ; echo searched' | rev | rev | sh"
  receive
  same 'the search of the box' "$result" '"searched"'
  end_turn
  await 'Done.'
  show 'after the answers'
  same 'the full-screen mode after the cards' "$(is_full_screen)" 1
  [[ $(screen) == *'Fix the test.'*'Done.'* ]] || fail 'the screen was not drawn again'
  [[ $(screen) != *"$card"* ]] || fail 'the card is still on the screen'

  terminal send-keys -l /exit
  await /exit
  terminal send-keys Enter
  await 'exit status 0'
  show 'after the run'
  same 'the full-screen mode after the run' "$(is_full_screen)" 0
  same 'the questions' "$(decisions | grep -E 'propose|deny')" $'git.push propose needs_approval\nmessage.send propose needs_approval'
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
  bash -euo pipefail -c "$(declare -f); scenario \"\$@\"" screen.sh "$here/model.py" "$here/../lent/api.py" </dev/null
