#!/usr/bin/env bash
# Type-checks the program for macOS on Apple silicon, from Linux, and fails on any warning. It needs micromamba.
# Nothing is linked or run, and the dependencies' C is not compiled, since that would take Apple's SDK.
# Arguments, such as --all-targets, go to `cargo check`. Set TOOLCHAIN to a folder in which to keep the compiler.
set -euo pipefail
cd "$(dirname "$0")/.."
target=aarch64-apple-darwin
export CARGO_TARGET_DIR=${CARGO_TARGET_DIR:-$PWD/target/macos}
toolchain=${TOOLCHAIN:-$CARGO_TARGET_DIR/toolchain}

# A standard library works only with the very build of the compiler that made it, so both come from conda-forge.
if [ ! -d "$toolchain/lib/rustlib/$target" ]; then
  micromamba create -qy -p "$toolchain" -c conda-forge --no-deps \
    rust=1.96.0 rust-std-$target=1.96.0 "rust-std-$(uname -m)-unknown-linux-gnu=1.96.0"
fi
export PATH=$toolchain/bin:$PATH

# Build scripts insist on running a C compiler and an archiver. A check uses nothing that those would make.
export CC_aarch64_apple_darwin=true AR_aarch64_apple_darwin=true SDKROOT=/
export CARGO_TARGET_AARCH64_APPLE_DARWIN_RUSTFLAGS='-D warnings'
cargo check --locked --target $target "$@"
echo "it type-checks for $target"
