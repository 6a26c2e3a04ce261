#!/bin/sh
# Runs libFuzzer on src/fuzz.rs, on x86-64 Linux. It needs jq and a C++ compiler.
# Arguments go to the fuzzer: -max_total_time=600 ends it. Its corpus and what it finds are kept in target/fuzz.
set -eu
cd "$(dirname "$0")/.."

cargo rustc --locked --profile fuzz --features libfuzzer-sys -- --cfg fuzzing -C passes=sancov-module \
  -C llvm-args=-sanitizer-coverage-level=3 -C llvm-args=-sanitizer-coverage-inline-8bit-counters \
  -C llvm-args=-sanitizer-coverage-pc-table -C llvm-args=-sanitizer-coverage-trace-compares

corpus=target/fuzz/corpus
mkdir -p "$corpus"
cp tests/formats/1/policy.toml "$corpus"
jq -r .command tests/commands.jsonl | cat - tests/seeds.txt tests/formats/1/log.jsonl |
  awk -v to="$corpus/seed" '{ printf "%s", $0 > (to NR); close(to NR) }'
exec target/fuzz/delegation -artifact_prefix=target/fuzz/ -max_len=4096 -timeout=4 -rss_limit_mb=1024 "$@" "$corpus"
