#!/bin/sh
# Runs libFuzzer on each parser of src/fuzz.rs in turn, on x86-64 Linux. It needs a C++ compiler and git.
#
#   tests/fuzz.sh [SECONDS [PARSER...]]
#
# Each parser gets SECONDS, 10 by default. tests/seeds.txt names the parsers. target/fuzz keeps each one's corpus, log and finds.
set -eu
cd "$(dirname "$0")/.."
seconds=${1:-10}
[ $# -eq 0 ] || shift
parsers=${*:-$(sed -n 's/^== //p' tests/seeds.txt)}

# Only this crate is instrumented, so the dependencies are those of a debug build.
mkdir -p target/fuzz
cargo rustc --locked --bin delegation --features libfuzzer-sys -- --cfg fuzzing -C passes=sancov-module \
  -C llvm-args=-sanitizer-coverage-level=3 -C llvm-args=-sanitizer-coverage-inline-8bit-counters \
  -C llvm-args=-sanitizer-coverage-pc-table -C llvm-args=-sanitizer-coverage-trace-compares
rm -f target/fuzz/fuzzer
mv target/debug/delegation target/fuzz/fuzzer

status=0
for parser in $parsers; do
  folder=target/fuzz/$parser
  mkdir -p "$folder/corpus" "$folder/home"
  if env -i PATH="$PATH" HOME="$PWD/$folder/home" PARSER="$parser" CORPUS="$folder/corpus" target/fuzz/fuzzer \
    -artifact_prefix="$folder/" -max_total_time="$seconds" -max_len=4096 -timeout=10 -rss_limit_mb=1024 \
    "$folder/corpus" >"$folder/log" 2>&1; then
    echo "$parser: $(tail -n 1 "$folder/log")"
  else
    echo "$parser: FAILED, see $folder/log"
    status=1
  fi
done
exit $status
