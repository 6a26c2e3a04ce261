#!/bin/sh
# Writes ledger.db and log.jsonl into a new format's folder, with every kind of event and proposal.
# It needs faketime, jq, ssh-keygen and delegation on PATH, and that folder's policy.toml. Never run it for a released format.
set -eu
folder=$(cd "$1" && pwd)
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
export DELEGATION_HOME="$scratch/home" TZ=UTC
mkdir "$scratch/site"
cd "$scratch/site"

# Each command runs in the past, a minute after the one before.
wait_minutes() { echo $(($(cat ../now) + $1 * 60)) >../next && mv ../next ../now; }
d() { wait_minutes 1 && faketime "@$(cat ../now)" delegation -q "$@"; }
refused() { if d "$@"; then exit 1; fi; }
confirmed() { d "$@" --confirm "$(d "$@" --dry-run)"; }
waiting() { d proposal list --status waiting_approval | tail -1; }
date -d '2026-01-05 09:00' +%s >../now

d init --no-passphrase
d policy apply "$folder/policy.toml" --approve
ssh-keygen -q -t ecdsa -N '' -f ../member
d principal add --public-key ../member.pub --label 'Second key' --approve
member=$(d principal whoami --key ../member --json | jq -r .principal_ref)
d policy apply --starter coding --member "$member" --approve
d policy delete --member "$member"
d principal remove "$member"
d agent identity register --kind user_owned --agent-id agent_coder_01 --label Coder --approve
d agent identity suspend agent_coder_01
d agent identity update agent_coder_01 --status active --approve
d consent propose --delegate-agent-id agent_coder_01 --consent-id dcons_daily_work --approve
DELEGATION_TOKEN=$(d principal token --mint dcons_daily_work) d grant mint --key ../none
d principal token-revoke "$(d principal tokens)"
confirmed grant mint --level scoped --action git.push --destination github.com/acme/site --exclude '*.pem' --task-ref task_42

DELEGATION_BEARER=$(d grant mint --ttl 8h)
export DELEGATION_BEARER
grant=$(d grant list | tail -1)
d grant mint --parent --max-actions 5
d audit append --action advance_step --evidence-refs commit:9fceb02
d exec --idempotency-key first -- touch notes
refused check --action fs.write --asset /etc/hosts
refused exec -- rm -r notes
d proposal approve "$(waiting)"
refused exec -- unheard-of
phrase=$(d proposal approve "$(waiting)" --similar 2>&1 | grep -o 'allow similar [0-9a-f]*' | tail -1)
d proposal approve "$(waiting)" --similar --confirm "$phrase"
refused exec -- rm -r other
d proposal reject "$(waiting)"
refused exec -- rm -r third
wait_minutes 60

d run create --run-id run_short --max-actions 1
DELEGATION_BEARER=$(d run acquire run_short --lease 10m) d exec -- touch notes
d run create --run-id run_long
DELEGATION_BEARER=$(d run acquire run_long --lease 5m) d action begin --action fs.write
d stop --reason 'A drill'
d resume
d run recover run_long
d grant revoke "$grant"
refused audit append --action complete_task --evidence-refs commit:9fceb02
unset DELEGATION_BEARER
DELEGATION_BEARER=$(confirmed grant mint --level full) d run start -- true
d consent revoke dcons_daily_work
d agent identity revoke agent_coder_01
wait_minutes -60
d resume --reset-clock

d audit export >"$folder/log.jsonl"
cp "$DELEGATION_HOME/default/ledger.db" "$folder"
