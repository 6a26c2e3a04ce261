#!/usr/bin/env bash
# Part of run.sh: the old binary sets everything up, the new one takes its place, and all has to go on working.
set -euo pipefail
old=$1 new=$2 scratch=$3
trap 'echo "upgrade.sh: line $LINENO failed" >&2' ERR
cd "$scratch/site"
git init -q
install "$old" ../bin/delegation

{
  delegation init -q --no-passphrase --policy coding 2>&1
  delegation agent identity register -q --kind user_owned --agent-id agent_coder_01 --approve
  delegation consent propose -q --delegate-agent-id agent_coder_01 --consent-id dcons_daily_work --approve
  delegation grant mint -q >../bearer
  DELEGATION_BEARER_FILE=../bearer delegation exec -- touch notes
  delegation run start -q -- true 2>&1
  for harness in claude codex gemini; do delegation hook install -q "$harness" --bearer-file ../bearer; done
} >/dev/null
waiting=$(DELEGATION_BEARER_FILE=../bearer delegation --json action begin -- 'rm -r notes' | jq -r .proposal_id) || true
delegation policy show >../policy.toml
delegation --json policy show | jq -S .policy >../policy.json
delegation audit export >../log.jsonl
delegation backup ../backup.db >/dev/null
checkpoint=$(delegation audit checkpoint)

# What each installed hook does with a command: its exit status, and the decision in its answer.
hooks_say() {
  local settings event tool status
  while read -r settings event tool; do
    status=0
    jq -n --arg event "$event" --arg tool "$tool" --arg command "$1" --arg cwd "$PWD" \
      '{session_id: "s", hook_event_name: $event, tool_name: $tool, tool_input: {command: $command}, cwd: $cwd}' |
      sh -c "$(jq -r ".hooks.${event}[0].hooks[0].command" "$settings")" >../answer 2>/dev/null || status=$?
    echo "$settings $status $(jq -r '.hookSpecificOutput.permissionDecision // .decision // empty' ../answer)"
  done <<HOOKS
.claude/settings.local.json PreToolUse Bash
.codex/hooks.json PreToolUse Bash
.gemini/settings.json BeforeTool run_shell_command
HOOKS
}
allowed=$(hooks_say 'ls')
refused=$(hooks_say 'cat /etc/hostname > /etc/motd')
[[ $allowed != "$refused" ]]

rm ../bin/delegation
install "$new" ../bin/delegation

entries=$(delegation audit export | wc -l)
diff <(echo "$allowed") <(hooks_say 'ls')
diff <(echo "$refused") <(hooks_say 'cat /etc/hostname > /etc/motd')
(($(delegation audit export | tail -n "+$((entries + 1))" | grep -c '"type":"koder.admin.action"') == 6))
echo "its three hooks allow and refuse as before, and each call is logged"

delegation audit verify -q --checkpoint "$checkpoint" >/dev/null
delegation audit export >../later.jsonl
cmp -n "$(wc -c <../log.jsonl)" ../log.jsonl ../later.jsonl
delegation proposal approve -q "$waiting" >/dev/null 2>&1
DELEGATION_BEARER_FILE=../bearer delegation exec -- rm -r notes
echo "its ledger opens with every line unchanged; its bearer and its waiting proposal still work"

delegation audit verify -q --file ../log.jsonl --checkpoint "$checkpoint" >/dev/null
DELEGATION_HOME=$scratch/elsewhere delegation restore -q ../backup.db --checkpoint "$checkpoint" >/dev/null
echo "its export verifies, and its backup is restored"

diff ../policy.json <(delegation --json policy show | jq -S .policy)
diff ../policy.json <(delegation --json policy check ../policy.toml | jq -S .policy)
delegation start -q --unconfined -- true >/dev/null 2>&1
echo "its policy reads the same, and start works under it"
