#!/bin/sh
# Writes ledger.db, log.jsonl and policy.toml into a new format's folder, with every kind of event and proposal.
# It needs delegation on PATH, and in /usr/bin: faketime, jq, ssh-keygen, openssl, python3, git and bwrap.
# Never run it for a released format.
set -eu
if [ -z "${STORY_SCRATCH:-}" ]; then
  # Nothing of this machine's may get into the log, so the story gets a home, a PATH and variables of its own.
  scratch=$(mktemp -d /tmp/story.XXXXXX)
  trap 'rm -rf "$scratch"' EXIT
  mkdir "$scratch/bin" "$scratch/user" "$scratch/site"
  cp "$(command -v delegation)" "$scratch/bin"
  env -i STORY_SCRATCH="$scratch" HOME="$scratch/user" DELEGATION_HOME="$scratch/home" PATH="$scratch/bin:/usr/bin:/bin" TZ=UTC "$0" "$1"
  exit
fi
folder=$(cd "$1" && pwd)
here=$(cd "$(dirname "$0")" && pwd)
outsiders=$here/outsiders.py
cd "$STORY_SCRATCH/site"

# Each command runs in the past, a minute after the one before.
wait_minutes() { echo $(($(cat ../now) + $1 * 60)) >../next && mv ../next ../now; }
then_run() { faketime "@$(cat ../now)" "$@"; }
d() { wait_minutes 1 && then_run delegation -q "$@"; }
refused() { if d "$@"; then exit 1; fi; }
confirmed() { d "$@" --confirm "$(d "$@" --dry-run)"; }
waiting() { d proposal list --status waiting_approval | tail -1; }
phrase() { d "$@" 2>&1 | sed -n "s/.*--confirm '\([^']*\)'.*/\1/p" | tail -1; }
# Starts a server, and sets `address` to the first line that it prints.
serving() {
  mkfifo ../address
  then_run sh -c 'echo $$ >>../servers; exec "$@"' sh "$@" >../address 2>/dev/null &
  read -r address <../address && rm ../address
}
end_servers() { if [ -e ../servers ]; then xargs kill <../servers && rm ../servers; fi; }
trap end_servers EXIT
date -d '2026-01-05 09:00' +%s >../now

d init --no-passphrase --label Founder
d policy apply --starter coding --approve
for name in member second third spare; do ssh-keygen -q -t ecdsa -N '' -C '' -f "../$name"; done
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
d proposal approve "$(waiting)" --similar --confirm "$(phrase proposal approve "$(waiting)" --similar)"
refused exec --action message.send --destination ops -- true
d proposal approve "$(waiting)" --always --confirm "$(phrase proposal approve "$(waiting)" --always)"
d exec --action message.send --destination ops -- true
d audit erase "$(d audit list --decision allow | tail -1)"
d rule revoke "$(d rule list)"
refused exec -- rm -r other
d proposal reject "$(waiting)"
refused exec -- rm -r third
wait_minutes 60

d run create --run-id run_short --max-actions 1
DELEGATION_BEARER=$(d run acquire run_short --lease 10m) d exec -- touch notes
d run create --run-id run_long
refused run create --run-id run_wide --asset /etc
DELEGATION_BEARER=$(d run acquire run_long --lease 5m) d action begin --action fs.write
d stop --reason 'A drill'
d resume
d run recover run_long
d grant revoke "$grant"
refused audit append --action complete_task --evidence-refs commit:9fceb02
unset DELEGATION_BEARER
DELEGATION_BEARER=$(confirmed grant mint --level full) d run start -- true

# A run in a box, with a project's file and a push.
git init -q -b main . && git init -q --bare ../remote.git && git remote add origin ../remote.git
git -c user.name=Coder -c user.email=coder@example.com commit -q --allow-empty -m First
echo 'allow-host = ["api.example.com"]' >.delegation.toml
d project approve
set -- start --objective 'Push a branch' --ref 'refs/heads/agent/*' --no-force
d "$@" --confirm "$(d "$@" --dry-run -- sh)" -- sh -c 'delegation exec -- rm notes; git push -q origin main:agent/a'

# A team, with a quorum and a workload. The names in capitals in story.toml stand for what is known only now.
for name in second third; do d principal add --public-key "../$name.pub" --approve; done
ref_of() { d principal whoami --key "../$1"; }
second=$(ref_of second) third=$(ref_of third)
d principal rename Releaser --principal-ref "$second"
d principal key add --key ../second --public-key ../spare.pub --approve
d principal key remove --key ../second --public-key ../spare.pub
serving python3 "$outsiders" issuer ../issuer
sed "s|SECOND|$second|; s|THIRD|$third|; s|ISSUER|$address|" "$here/story.toml" >"$folder/policy.toml"
d policy apply "$folder/policy.toml" --approve
token=$(d principal token --key ../third)
bearer=$(d grant mint --max-cost-usd 5)
DELEGATION_BEARER=$bearer refused exec --action service.deploy --destination prod/web --cost-usd 1.50 -- true
deploy=$(waiting)
d proposal approve "$deploy" --key ../second

wait_minutes 1
serving delegation serve -q --listen 127.0.0.1:0
as_third() { DELEGATION_URL=$address DELEGATION_TOKEN=$token "$@"; }
as_third python3 "$outsiders" enrol-passkey ../passkey.pem
as_third delegation -q proposal approve --key ../third "$(as_third delegation -q proposal list --status waiting_approval | tail -1)"
as_third python3 "$outsiders" approve-by-passkey ../passkey.pem "$deploy"
as_third python3 "$outsiders" narrow package.publish
DELEGATION_URL=$address DELEGATION_OIDC_TOKEN_FILE=../issuer/token delegation -q grant mint --key ../none
end_servers
wait_minutes 5
DELEGATION_BEARER=$bearer d exec --action service.deploy --destination prod/web --cost-usd 1.50 -- true

d consent revoke dcons_daily_work
d agent identity revoke agent_coder_01
wait_minutes -60
d resume --reset-clock

d audit export >"$folder/log.jsonl"
rm -f "$folder/ledger.db"
d backup "$folder/ledger.db"
