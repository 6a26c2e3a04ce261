#!/bin/sh
# Builds delegation and takes one grant through its whole life, in a scratch home.
# Set DELEGATION to the path of a binary to use that one instead.
set -eu

if [ -z "${DELEGATION:-}" ]; then
  project=$(cd "$(dirname "$0")/.." && pwd)
  cargo build --release --locked --manifest-path "$project/Cargo.toml" --target-dir "$project/target"
  DELEGATION=$project/target/release/delegation
fi
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
unset DELEGATION_KEY DELEGATION_TOKEN DELEGATION_TENANT DELEGATION_URL DELEGATION_ENABLED DELEGATION_BEARER_FILE
export DELEGATION_HOME="$scratch/home"
mkdir "$scratch/site"
cd "$scratch/site"

delegation() {
  printf '\n$ delegation %s\n' "$*" >&2
  "$DELEGATION" "$@"
}

# You enrol your key, register an agent, and consent to it.
delegation init --no-passphrase
delegation agent identity register --kind user_owned --agent-id agent_coder_01 --approve
delegation consent propose --delegate-agent-id agent_coder_01 --consent-id dcons_daily_work --approve

# Pushing is elevated. At a terminal you would type the card's phrase; a script pins it.
set -- --level scoped --ttl 10m --max-actions 2 --action git.push --destination github.com/acme/site
phrase=$(delegation grant mint -q --dry-run "$@")
DELEGATION_BEARER=$(delegation grant mint -q --confirm "$phrase" "$@")
export DELEGATION_BEARER

# The agent records a step. You revoke its grant, and its next step is refused.
delegation audit append --action advance_step --evidence-refs commit:9fceb02
grant=$(delegation grant list -q)
delegation grant revoke "$grant"
delegation audit append --action complete_task --evidence-refs commit:9fceb02 || refused=$?
[ "${refused:-0}" -eq 77 ]

# Anyone can verify the story, from the ledger or from an export alone.
delegation audit list
checkpoint=$(delegation audit checkpoint)
delegation audit export >log.jsonl
delegation audit verify --file log.jsonl --checkpoint "$checkpoint" --trust "$DELEGATION_HOME/key.pub"
