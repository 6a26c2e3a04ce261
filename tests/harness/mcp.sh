#!/usr/bin/env bash
# Shows Claude Code, in its box, using the official filesystem server, wrapped inside the box or lent to it: each call is one decision.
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

write_and_move() {
  local move='{source: at("a"), destination: at("b")}'
  call write_file '{path: at("a"), content: "hello"}'
  same 'the write' "$(cat a)" hello
  call write_file '{path: at(".env"), content: "hello"}'
  call move_file "$move"
  [[ $result =~ delegation\ proposal\ approve\ (prop_[a-z0-9]+) ]] || fail 'the denial names no proposal'
  delegation proposal approve "${BASH_REMATCH[1]}"
  call move_file "$move"
  same 'the move' "$(cat b)" hello
  expected='mcp.files.write_file allow allowed
finished
mcp.files.write_file deny excluded
mcp.files.move_file propose needs_approval
mcp.files.move_file allow approved
finished'
}

# A lent server cannot write. Its start is the first action.
read_only() {
  call read_text_file '{path: at("note")}'
  [[ $result == *hello* ]] || fail 'the file was not read'
  call read_text_file '{path: at(".env")}'
  expected='shell.read allow allowed
finished
mcp.files.read_text_file allow allowed
finished
mcp.files.read_text_file deny excluded'
}

scenario() {
  way=$1
  local supervisor server expected flags=() work=write_and_move
  ip link set lo up
  enter_new_project
  delegation setup claude --no-passphrase
  delegation policy apply "$2/../../examples/policies/mcp-files.toml" --approve
  # The box is writable, and reaches the model, only if the policy allows that.
  { delegation policy show && printf '[systems.%s]\nmax_blast_radius = "low"\nallow = ["*"]\n' fs net shell; } >~/policy.toml
  delegation policy apply ~/policy.toml --approve
  start_model "$2/model.py"
  server=$(jq -nc '{command: "delegation", args: ["mcp", "wrap", "--name", "files", "--", "mcp-server-filesystem", env.PWD]}')
  if [[ $way == lent ]]; then
    printf '[files]\nmcp = true\nprogram = "mcp-server-filesystem"\nargs = ["%s"]\n' "$PWD" >~/.local/share/delegation/tools.toml
    echo hello >note
    server='{"command": "files"}' flags=(--lend files) work=read_only
  fi

  delegation start "${flags[@]}" -- claude -p Work. --permission-mode manual --settings '{"permissions": {"allow": ["mcp__files"]}}' \
    --mcp-config "{\"mcpServers\": {\"files\": $server}}" </dev/null &>~/harness.log &
  supervisor=$!
  "$work"
  end_turn
  wait "$supervisor" || fail "start exited with $?"

  same 'the audit log' "$(decisions)" "$expected"
  delegation audit verify
  echo "PASS $way"
}

scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
install -D "${DELEGATION:-$here/../../target/release/delegation}" "$scratch/bin/delegation"
programs=$(programs_of claude)
for way in ${WAYS:-inside lent}; do
  mkdir "$scratch/$way"
  env -i HOME="$scratch/$way" PATH="$scratch/bin:$programs:$PATH" \
    unshare --map-root-user --net --pid --mount-proc --kill-child \
    bash -euo pipefail -c "$(declare -f); scenario \"\$@\"" mcp.sh "$way" "$here" </dev/null
done
