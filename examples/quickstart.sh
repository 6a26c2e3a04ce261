#!/bin/sh
# Builds delegation, and gates a real `git push` in a scratch home: asked about, approved, and refused after a revoke.
# Set DELEGATION to the path of a binary to use that one instead.
set -eu

if [ -z "${DELEGATION:-}" ]; then
  project=$(cd "$(dirname "$0")/.." && pwd)
  cargo build --locked --manifest-path "$project/Cargo.toml" --target-dir "$project/target"
  DELEGATION=$project/target/debug/delegation
fi
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
unset DELEGATION_KEY DELEGATION_TOKEN DELEGATION_TENANT DELEGATION_URL DELEGATION_ENABLED DELEGATION_BEARER_FILE
export DELEGATION_HOME="$scratch/home"
git init -q --bare "$scratch/remote.git"
git init -q -b main "$scratch/site"
cd "$scratch/site"
git remote add origin "$scratch/remote.git"

delegation() {
  printf '$ delegation %s\n' "$*" >&2
  "$DELEGATION" "$@"
}
step() { printf '\n# %s\n' "$1"; }
commit() { git -c user.name=agent -c user.email=agent@example.com -c commit.gpgSign=false commit -q --allow-empty -m "$1"; }
pushed() { git -C "$scratch/remote.git" rev-list --all --count; }

step 'You enrol your key, register an agent, consent to it, and give it a grant.'
delegation init --no-passphrase --policy coding
delegation agent identity register --kind user_owned --agent-id agent_coder_01 --approve
delegation consent propose --delegate-agent-id agent_coder_01 --approve
DELEGATION_BEARER=$(delegation grant mint -q)
export DELEGATION_BEARER

step 'The agent tries to push. It has to ask, and nothing is pushed.'
commit first
delegation exec -- git push origin main || [ $? -eq 75 ]
[ "$(pushed)" -eq 0 ]

step 'You approve that one command, and the agent tries again.'
delegation proposal approve "$("$DELEGATION" proposal list -q --status waiting_approval)"
delegation exec -- git push origin main
[ "$(pushed)" -eq 1 ]

step 'You revoke the grant, and the next push is refused.'
delegation grant revoke "$("$DELEGATION" grant list -q)"
commit second
delegation exec -- git push origin main || [ $? -eq 77 ]
[ "$(pushed)" -eq 1 ]

step 'Anybody can verify the story, from an export alone.'
delegation audit list --action git.push
checkpoint=$(delegation audit checkpoint)
delegation audit export >"$scratch/log.jsonl"
delegation audit verify --file "$scratch/log.jsonl" --checkpoint "$checkpoint" --trust "$DELEGATION_HOME/key.pub"
