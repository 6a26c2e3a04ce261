#!/usr/bin/env bash
# Lends the real aws, npm and cargo, against api.py. They have to be installed. usage: tests/lent/run.sh [BINARY]
set -euo pipefail
here=$(cd "$(dirname "$0")" && pwd)
binary=$(realpath "${1:-$here/../../target/debug/delegation}")
root=$(mktemp -d)
trap 'rm -rf "$root"' EXIT
mkdir -p "$root"/{api,user/.aws,user/.cargo,site/dist,site/src,site/.cargo}
coproc API { python3 "$here/api.py" "$root/api"; }
read -r port <&"${API[0]}"

printf '[default]\naws_access_key_id = AKIADECOY\naws_secret_access_key = decoy-aws\nregion = us-east-1\n' >"$root/user/.aws/credentials"
echo '//registry.npmjs.org/:_authToken=decoy-npm' >"$root/user/.npmrc"
printf '[registry]\ntoken = "decoy-cargo"\n' >"$root/user/.cargo/credentials.toml"
cd "$root/site"
echo page >dist/index.html
echo '{"name":"widget","version":"1.0.0","files":["dist"],"scripts":{"prepublishOnly":"exit 1","publish":"exit 1"}}' >package.json
printf 'registry=https://elsewhere.test/\nupdate-notifier=false\n' >.npmrc
printf '[package]\nname = "widget"\nversion = "1.0.0"\nedition = "2021"\ninclude = ["src", "build.rs"]\n' >Cargo.toml
printf '[build]\nrustc = "/bin/false"\n[registry]\ndefault = "elsewhere"\n' >.cargo/config.toml
echo 'fn main() { panic!() }' >build.rs
touch src/lib.rs

ca=$root/api/ca.pem
delegation() {
  env -i PATH="$PATH" HOME="$root/user" DELEGATION_HOME="$root/home" RUSTUP_HOME="${RUSTUP_HOME:-$HOME/.rustup}" PYENV_ROOT="${PYENV_ROOT:-$HOME/.pyenv}" \
    HTTPS_PROXY="http://127.0.0.1:$port" REQUESTS_CA_BUNDLE="$ca" NODE_EXTRA_CA_CERTS="$ca" CARGO_HTTP_CAINFO="$ca" "$binary" -q "$@" </dev/null
}
delegation init --no-passphrase --policy coding
delegation agent identity register --kind user_owned --agent-id agent_coder_01 --approve
delegation consent propose --delegate-agent-id agent_coder_01 --approve
# Cargo would wait a minute for the index to list the crate.
printf '[cargo]\nset = { CARGO_UNSTABLE_PUBLISH_TIMEOUT = "true", CARGO_PUBLISH_TIMEOUT = "0", RUSTC_BOOTSTRAP = "1" }\n' >"$root/home/tools.toml"

# Runs a script in a box, approves its one question, and looks for a request.
trial() {
  delegation start --wait 1m --lend "$1" -- sh -ec "$2" &
  local run=$! proposal=
  while [[ -z $proposal ]] && kill -0 $run; do
    sleep 0.5
    proposal=$(delegation proposal list --json --status waiting_approval | jq -r '.proposals[] | select(.terms.request) | .proposal_id')
  done
  delegation proposal approve "$proposal"
  wait $run
  grep -q "$3" "$root/api/requests"
  echo "ok: $1"
}
trial aws '! aws configure get aws_secret_access_key && aws s3 cp --recursive dist s3://site' '^PUT site.s3.amazonaws.com/index.html .*AKIADECOY'
trial npm '! npm publish && npm pack && npm publish widget-1.0.0.tgz' '^PUT registry.npmjs.org/widget Bearer decoy-npm'
trial cargo 'cargo --version && cargo publish' '^PUT crates.io/api/v1/crates/new decoy-cargo'
