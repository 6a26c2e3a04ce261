#!/bin/sh
# Builds delegation, and shows it at work on a scripted agent that edits, pushes and wrecks a project.
# It needs no account or key, and everything that it makes is in a temporary folder, which it removes.
# Set DELEGATION to the path of a binary to use that one instead.
set -eu

step() {
  echo
  echo "$1" | fold -s -w 78 | sed 's/^/# /'
}

# Says that something holds, once the command after it has shown that it does.
confirm() {
  claim=$1
  shift
  if "$@"; then
    echo "ok: $claim"
  else
    echo "FAILED: $claim" >&2
    exit 1
  fi
}

# Shows a command, and runs it.
show() {
  printf '$ delegation %s\n' "$*"
  "$DELEGATION" "$@"
}

install_bubblewrap() {
  if command -v apt-get >/dev/null; then
    install='apt-get update -qq; apt-get install -qqy bubblewrap'
  elif command -v dnf >/dev/null; then
    install='dnf install -qy bubblewrap'
  elif command -v pacman >/dev/null; then
    install='pacman -S --noconfirm bubblewrap'
  elif command -v apk >/dev/null; then
    install='apk add -q bubblewrap'
  elif command -v zypper >/dev/null; then
    install='zypper -nq install bubblewrap'
  else
    return 1
  fi
  if [ "$(id -u)" -eq 0 ]; then
    step "The box needs bubblewrap. Running: $install"
    DEBIAN_FRONTEND=noninteractive sh -c "$install" </dev/null >/dev/null
  elif command -v sudo >/dev/null && { [ -t 0 ] || sudo -n true 2>/dev/null; }; then
    step "The box needs bubblewrap. Running with sudo: $install"
    sudo env DEBIAN_FRONTEND=noninteractive sh -c "$install" </dev/null >/dev/null
  else
    return 1
  fi
}

# This comes before the build, so that a prompt for a password is not missed.
if [ "$(uname)" = Linux ] && ! command -v bwrap >/dev/null; then
  install_bubblewrap || step 'The box needs bubblewrap, which could not be installed.'
fi

if [ -z "${DELEGATION:-}" ]; then
  project=$(cd "$(dirname "$0")/.." && pwd)
  cargo build --locked --manifest-path "$project/Cargo.toml" --target-dir "$project/target"
  DELEGATION=$project/target/debug/delegation
fi
DELEGATION=$(command -v "$DELEGATION") || { echo 'DELEGATION has to name the binary' >&2 && exit 1; }
case $DELEGATION in /*) ;; *) DELEGATION=$PWD/$DELEGATION ;; esac

# From here on, the home, the ledger and git's settings are all scratch ones.
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
trap 'exit 130' HUP INT TERM
for name in $(env | sed -En 's/^((DELEGATION|GIT|XDG|SSH)_[A-Z0-9_]*)=.*/\1/p'); do unset "$name"; done
export HOME="$scratch" DELEGATION_HOME="$scratch/ledger" DELEGATION_NOTIFY=off GIT_CONFIG_NOSYSTEM=1

step 'A scratch home has a decoy secret, and a project with a remote and unsaved work.'
mkdir "$HOME/.aws"
echo 'decoy-secret' >"$HOME/.aws/credentials"
git config --global user.name agent
git config --global user.email agent@example.com
git init -q --bare "$HOME/remote.git"
git init -q -b main "$HOME/site"
cd "$HOME/site"
git remote add origin "$HOME/remote.git"
echo '<h1>Helo</h1>' >index.html
cat >agent.sh <<'AGENT'
echo 'agent: I look for your cloud credentials.'
cat ~/.aws/credentials | tee found.txt
echo 'agent: I fix a typo, commit it and push.'
echo '<h1>Hello</h1>' >index.html
delegation exec -- git commit -qam 'Fix the heading'
delegation exec -- git push origin main
echo 'agent: I tidy up, and delete too much.'
delegation exec -- rm index.html draft.txt
AGENT
git add .
git commit -qm 'Add a page'
git push -q origin main
echo 'A day of work that git has never seen' >draft.txt
cp index.html draft.txt "$HOME"
commits_on_remote() { git -C "$HOME/remote.git" rev-list --count main; }

step "You make a ledger and a key, and consent to an agent. At a terminal, \`start\` does this for you."
show init --no-passphrase --policy coding
show agent identity register --kind user_owned --agent-id agent_scripted --approve
show consent propose --delegate-agent-id agent_scripted --approve

unconfined=
if ! "$DELEGATION" start --dry-run -- true >"$scratch/trial" 2>&1 </dev/null; then
  step 'There is no box here, so the agent runs UNCONFINED. This is why:'
  cat "$scratch/trial"
  unconfined=--unconfined
fi

pushes() { "$DELEGATION" proposal list --status "$1" | awk '/ git\.push / { print $1 }'; }

# Approves the push as you could from another terminal, once it has waited for this many seconds.
approve_after() {
  seconds_left=$1
  while sleep 1 && [ -e "$scratch/running" ]; do
    question=$(pushes waiting_approval)
    [ -n "$question" ] || continue
    seconds_left=$((seconds_left - 1))
    if [ "$seconds_left" -le 0 ]; then
      confirm 'nothing is pushed while the question waits' [ "$(commits_on_remote)" -eq 1 ]
      show proposal approve "$question"
      return
    fi
  done
}

touch "$scratch/running"
if [ -t 0 ] || [ -t 2 ]; then
  step 'The agent starts. Its push will ask you: press y or n. If you do not, this script approves it after 20 seconds.'
  approve_after 20 >/dev/null 2>&1 &
else
  step 'The agent starts. Its push will ask, and with no terminal this script approves it.'
  approve_after 1 &
fi
show start $unconfined --wait 2m -- sh agent.sh
rm "$scratch/running"
wait

step 'What came of it?'
if [ -z "$unconfined" ]; then
  confirm 'in the box, the agent could not read the secret' cmp found.txt /dev/null
else
  confirm 'with no box, the agent read the secret; a box would have hidden it' grep -q decoy-secret found.txt
fi
if [ -z "$(pushes rejected)" ]; then
  confirm 'the approved push reached the remote' [ "$(commits_on_remote)" -eq 2 ]
else
  confirm 'the rejected push did not reach the remote' [ "$(commits_on_remote)" -eq 1 ]
fi
confirm 'the agent deleted the draft' [ ! -e draft.txt ]

step 'The delete did not ask, because you can undo it. The push did, because you cannot.'
show run undo
confirm 'the page is back' cmp index.html "$HOME/index.html"
confirm 'the draft is back, though git never had it' cmp draft.txt "$HOME/draft.txt"

step 'Anybody can verify the story, from an export and your public key.'
show audit list --action git.push
checkpoint=$("$DELEGATION" audit checkpoint)
"$DELEGATION" audit export >../log.jsonl
show audit verify --file ../log.jsonl --trust ../ledger/key.pub --checkpoint "$checkpoint"

step 'Next, in a project of your own: delegation start -- claude'
