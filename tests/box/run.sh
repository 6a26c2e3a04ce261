#!/usr/bin/env bash
# Does real work in the box: builds, package installs, a rebase in a worktree, a published server and a database.
#
#   [DELEGATION=path/to/binary] tests/box/run.sh [rust] [node] [python] [worktree] [publish] [database]
#
# Run it as an ordinary user, with cargo, npm, python3, git, curl and redis-server on PATH. It reaches the package
# registries, and keeps its ledger and projects in a scratch folder. Your own home is used for its toolchains only.
# shellcheck disable=SC2016  # The scripts in single quotes are expanded in the box.
set -euo pipefail

binary=$(realpath -e "${DELEGATION:-$(dirname "$0")/../../target/release/delegation}")
scratch=$(mktemp -d)
trap 'chmod -R u+w "$scratch"; rm -rf "$scratch"' EXIT
export DELEGATION_HOME=$scratch/home
export GIT_AUTHOR_NAME=agent GIT_AUTHOR_EMAIL=agent@example.com GIT_COMMITTER_NAME=agent GIT_COMMITTER_EMAIL=agent@example.com

# box [FLAG]... SCRIPT
box() { "$binary" start -q "${@:1:$#-1}" -- sh -euc "${!#}" </dev/null; }
free_port() { python3 -c 'import socket; print(socket.create_server(("127.0.0.1", 0)).getsockname()[1])'; }

try_rust() {
  box 'cargo init -q --name demo --lib && cargo add -q itoa && cargo build -q && cargo test -q'
  # The second build finds its crates in the private home.
  box 'rm -rf target && cargo build -q --offline'
}

try_node() {
  echo 'require("assert").equal(require("ms")("2s"), 2000)' >test.js
  box 'npm init -y >/dev/null && npm install --no-audit --no-fund ms && npm pkg set scripts.test="node test.js" && npm test'
}

try_python() {
  echo 'def test_it(): assert 1 + 1 == 2' >test_it.py
  box 'python3 -m venv .venv && .venv/bin/pip install -q pytest && .venv/bin/pytest -q'
}

try_worktree() {
  git commit -q --allow-empty -m first
  git worktree add -q -b work ../linked
  echo a >a && git add a && git commit -qm second
  cd ../linked
  box 'echo b >b && git add -A && git commit -qm third && git rebase -q main'
  [[ $(git log --format=%s | xargs) == 'third second first' ]]
}

try_publish() {
  local port
  port=$(free_port)
  echo served >page
  box --publish "$port" "python3 -m http.server -b 127.0.0.1 $port & until [ -e seen ]; do sleep 0.1; done" &
  [[ $(curl -fsS --noproxy '*' --retry 20 --retry-all-errors --retry-delay 1 "http://127.0.0.1:$port/page") == served ]]
  touch seen
  wait $!
}

try_database() {
  local port server
  port=$(free_port)
  redis-server --bind 127.0.0.1 --port "$port" --save '' >/dev/null &
  server=$!
  # shellcheck disable=SC2064  # The id is meant to be expanded now.
  trap "kill $server" EXIT
  until redis-cli -p "$port" ping &>/dev/null; do sleep 0.1; done
  box "! redis-cli -p $port ping"
  box --allow-host "localhost:$port" "redis-cli -p $port set greeting hello"
  [[ $(redis-cli -p "$port" get greeting) == hello ]]
}

"$binary" init -q --no-passphrase --policy coding
"$binary" agent identity register -q --kind user_owned --agent-id agent_worker_01 --approve
"$binary" consent propose -q --delegate-agent-id agent_worker_01 --approve
(($#)) || set -- rust node python worktree publish database
for name; do
  git init -q -b main "$scratch/$name"
  (
    cd "$scratch/$name"
    "try_$name"
  )
  echo "PASS $name"
done
"$binary" audit verify -q
