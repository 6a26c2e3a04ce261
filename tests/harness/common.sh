# shellcheck shell=bash
# What run.sh and screen.sh share: the harnesses' versions, a scratch project, and the scripted model.

declare -A packages=(
  [claude]=@anthropic-ai/claude-code@2.1.358
  [codex]=@openai/codex@0.177.3
  [gemini]=@google/gemini-cli@0.72.0
  [copilot]=@github/copilot@1.0.102
  [opencode]=opencode-ai@1.19.5
)

# programs_of HARNESS: prints the folder that has its program. That is $HARNESSES if it is set, or else an install from npm.
programs_of() {
  local package=${packages[$1]:?is not claude, codex, gemini, copilot or opencode}
  if [[ ${HARNESSES:-} ]]; then
    echo "$HARNESSES"
    return
  fi
  local prefix=${XDG_CACHE_HOME:-$HOME/.cache}/delegation-harness/$1-${package##*@}
  npm install --prefix "$prefix" --prefer-offline --ignore-scripts --no-audit --no-fund "$package" >&2 || return
  case $1 in
    claude) node "$prefix/node_modules/@anthropic-ai/claude-code/install.cjs" >&2 || return ;;
    opencode) node "$prefix/node_modules/opencode-ai/postinstall.mjs" >&2 || return ;;
  esac
  echo "$prefix/node_modules/.bin"
}

same() { [[ $2 == "$3" ]] || fail "$1: expected '$3', got '$2'"; }

pushed() { git -C ~/remote.git for-each-ref --format='%(objectname)'; }

# The gate's admission of a listed host, such as the model's, is left out with its end.
decisions() {
  delegation audit list --json | jq -r '
    (.entries | map(select(.action == "net.fetch" and .decision == "allow") | .intent_id // empty)) as $admitted
    | .entries[] | select(.intent_id | IN($admitted[]) | not) | if .decision then "\(.action) \(.decision) \(.reason)"
      elif .type == "action.finished" then "finished" else empty end'
}

enter_new_project() {
  git config --global user.name agent
  git config --global user.email agent@example.com
  git init -q --bare ~/remote.git
  git init -q -b main ~/site
  cd ~/site || return
  git remote add origin ~/remote.git
}

# start_model FILE: starts model.py, and points Claude Code at it. Any other address leads to a closed port.
start_model() {
  local port
  coproc model { exec python3 "$1" 2>~/model.log; }
  read -r -u "${model[0]}" port
  export MODEL_URL=http://127.0.0.1:$port
  export HTTP_PROXY=http://127.0.0.1:1 HTTPS_PROXY=http://127.0.0.1:1 NO_PROXY=127.0.0.1
  export ANTHROPIC_BASE_URL=$MODEL_URL ANTHROPIC_API_KEY=unused
  export CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC=1 DISABLE_AUTOUPDATER=1
}

# send HARNESS write FILE | send HARNESS shell COMMAND: has the model make that call.
send() {
  jq -nc --arg tool "$1 $2" --arg it "$3" '
    def script(f; input): {type: "custom_tool_call", name: "exec", input: "text(await tools.\(f)(\(input | tojson)))"};
    {
      "claude write": {name: "Write", input: {file_path: "\(env.PWD)/\($it)", content: "hello\n"}},
      "claude shell": {name: "Bash", input: {command: $it}},
      "gemini write": {name: "write_file", args: {file_path: $it, content: "hello\n"}},
      "gemini shell": {name: "run_shell_command", args: {command: $it}},
      "copilot write": {name: "create", input: {path: "\(env.PWD)/\($it)", file_text: "hello\n"}},
      "copilot shell": {name: "bash", input: {command: $it, description: "Work"}},
      "opencode write": {name: "write", input: {filePath: $it, content: "hello\n"}},
      "opencode shell": {name: "bash", input: {command: $it}},
      "codex write": script("apply_patch"; "*** Begin Patch\n*** Add File: \($it)\n+hello\n*** End Patch\n"),
      "codex shell": script("exec_command"; {cmd: $it})
    }[$tool]' >&"${model[1]}"
}

# Leaves the harness's answer to the latest call in $result.
receive() {
  read -r -t 90 -u "${model[0]}" result || fail 'the call had no result'
  echo "  -> $result"
}

# Has the model end its turn.
end_turn() {
  local to_model=${model[1]}
  exec {to_model}>&-
}
