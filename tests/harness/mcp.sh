#!/usr/bin/env bash
# Shows Claude Code, in its box, using the official filesystem server through `mcp wrap`: each call is one decision.
#
#   [DELEGATION=path/to/binary] [HARNESSES=folder/of/programs] tests/harness/mcp.sh
#
# It needs what run.sh needs, and `mcp-server-filesystem` on the PATH or in $HARNESSES.
set -euo pipefail

here=$(dirname "$(realpath "$0")")
# shellcheck source=tests/harness/common.sh
source "$here/common.sh"

fail() {
  echo "FAIL $way: $1" >&2
  tail -n 40 "$HOME/harness.log" "$HOME/model.log" >&2
  exit 1
}

# call TOOL INPUT: has the model call that tool of the server. `at("a")` in the input is a path in the project.
call() {
  echo "$way: $*"
  jq -nc --arg tool "$1" "def at(name): env.PWD + \"/\" + name; {name: (\"mcp__files__\" + \$tool), input: $2}" >&"${model[1]}"
  receive
}

scenario() {
  way=$1
  local supervisor servers flags=() move='{source: at("a"), destination: at("b")}'
  ip link set lo up
  enter_new_project
  delegation setup claude --no-passphrase
  delegation policy apply "$2/../../examples/policies/mcp-files.toml" --approve
  # The box is writable, and reaches the model, only if the policy allows that.
  { delegation policy show && printf '[systems.%s]\nmax_blast_radius = "low"\nallow = ["*"]\n' fs net; } >~/policy.toml
  delegation policy apply ~/policy.toml --approve
  start_model "$2/model.py"
  servers=$(jq -nc '{command: "delegation", args: ["mcp", "wrap", "--name", "files", "--", "mcp-server-filesystem", env.PWD]}')

  delegation start "${flags[@]}" -- claude -p Work. --permission-mode manual --settings '{"permissions": {"allow": ["mcp__files"]}}' \
    --mcp-config "{\"mcpServers\": {\"files\": $servers}}" </dev/null &>~/harness.log &
  supervisor=$!
  call write_file '{path: at("a"), content: "hello"}'
  same 'the write' "$(cat a)" hello
  call write_file '{path: at(".env"), content: "hello"}'
  call move_file "$move"
  [[ $result =~ delegation\ proposal\ approve\ (prop_[a-z0-9]+) ]] || fail 'the denial names no proposal'
  delegation proposal approve "${BASH_REMATCH[1]}"
  call move_file "$move"
  same 'the move' "$(cat b)" hello
  end_turn
  wait "$supervisor" || fail "start exited with $?"

  same 'the audit log' "$(decisions)" 'mcp.files.write_file allow allowed
finished
mcp.files.write_file deny excluded
mcp.files.move_file propose needs_approval
mcp.files.move_file allow approved
finished'
  delegation audit verify
  echo "PASS $way"
}

scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
install -D "${DELEGATION:-$here/../../target/release/delegation}" "$scratch/bin/delegation"
programs=$(programs_of claude)
for way in ${WAYS:-inside}; do
  mkdir "$scratch/$way"
  env -i HOME="$scratch/$way" PATH="$scratch/bin:$programs:$PATH" \
    unshare --map-root-user --net --pid --mount-proc --kill-child \
    bash -euo pipefail -c "$(declare -f); scenario \"\$@\"" mcp.sh "$way" "$here" </dev/null
done
