#!/usr/bin/env bash
# Installs the packaged crate, and then the last commit by a git URL. Runs the quickstart with each binary, outside the checkout.
# Arguments, such as --debug, go to `cargo install`. Both builds share CARGO_TARGET_DIR, which is a scratch folder unless set.
set -euo pipefail
project=$(cd "$(dirname "$0")/.." && pwd)
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
CARGO_TARGET_DIR=${CARGO_TARGET_DIR:-$scratch/target}
[[ $CARGO_TARGET_DIR == /* ]] || CARGO_TARGET_DIR=$PWD/$CARGO_TARGET_DIR
export CARGO_TARGET_DIR
cd "$scratch"

# Cargo would take a build from another copy of the source as fresh, and a missing file would then go unnoticed.
install_afresh() {
  rm -rf "$CARGO_TARGET_DIR"/*/.fingerprint/delegation-cli-*
  cargo install --locked "$@"
}

# The crate is only unpacked here. Installing it is what shows that no file is missing.
cargo package --locked --no-verify --allow-dirty --manifest-path "$project/Cargo.toml" --target-dir packaged
mkdir crate
tar -xzf packaged/package/delegation-cli-*.crate -C crate --strip-components 1
cp crate/examples/quickstart.sh .

install_afresh --root from-crate --path crate "$@"
rm -rf crate
DELEGATION=$scratch/from-crate/bin/delegation sh quickstart.sh </dev/null 2>&1 | cat

install_afresh --root from-git --git "file://$project" --rev "$(git -C "$project" rev-parse HEAD)" "$@"
DELEGATION=$scratch/from-git/bin/delegation sh quickstart.sh </dev/null 2>&1 | cat

echo "both installs pass"
