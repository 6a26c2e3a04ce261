#!/usr/bin/env bash
# Holds this checkout to what an earlier release promised: run.sh COMMIT
# It builds that release under target/releases, and needs jq and whatever that release's tests need.
# With BINARY set, it tries that file and does not build this checkout.
set -euo pipefail
here=$(cd "$(dirname "$0")" && pwd)
cd "$here/../.."
commit=$(git rev-parse --short=7 "${1:?name the commit of a release}^{commit}")
release=$PWD/target/releases/$commit
corrected=$here/$commit.txt
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
# One of the tests runs these binaries as another user.
chmod 755 "$scratch"
unset "${!DELEGATION_@}"

if [[ -z ${BINARY:-} ]]; then
  cargo build --locked --target-dir target
  BINARY=$PWD/target/debug/delegation
fi
new=$scratch/new
cp "$BINARY" "$new"

old=$release/released/delegation
old_tests=$release/released/tests
if [[ ! -e $old ]]; then
  mkdir -p "$release/released"
  git archive "$commit" | tar -x -C "$release"
  built=$(cd "$release" && cargo test --locked --target-dir target --test cli --no-run --message-format json)
  cp "$(jq -r 'select(.target.name == "cli") | .executable' <<<"$built")" "$old_tests"
  cp "$release/target/debug/delegation" "$old"
fi

# The release's tests have this path built in.
under_test=$release/target/debug/delegation
put_under_test() { rm -f "$under_test" && install "$1" "$under_test"; }

# Runs the release's tests. Exactly those that the list has under this heading may fail, and each has to.
passes_but_for() {
  local heading=$1
  shift
  (cd "$release" && "$old_tests" "$@" </dev/null >"$release/$heading.log" 2>&1) || true
  grep '^test result' "$release/$heading.log"
  sed -n 's/^test \(.*\) \.\.\. FAILED$/\1/p' "$release/$heading.log" | sort >"$scratch/failed"
  awk -v heading="[$heading]" '/^\[/ { on = $0 == heading } on && /^[a-z_]+::/' "$corrected" | sort >"$scratch/expected"
  diff -u --label corrected "$scratch/expected" --label "failed; see $release/$heading.log" "$scratch/failed"
}

echo "== What $commit wrote and installed"
mkdir "$scratch/user" "$scratch/bin" "$scratch/site"
env -i HOME="$scratch/user" PATH="$scratch/bin:/usr/bin:/bin" "$here/upgrade.sh" "$old" "$new" "$scratch"

echo "== Its tests, against the new binary"
put_under_test "$new"
passes_but_for binary

echo "== Its tests that use a server, with its own client and the new server"
cat >"$scratch/either" <<EITHER
#!/bin/sh
case " \$* " in *" serve "*) exec '$new' "\$@" ;; esac
if [ -n "\${DELEGATION_URL:-}" ]; then exec '$old' "\$@"; fi
exec '$new' "\$@"
EITHER
put_under_test "$scratch/either"
passes_but_for client parity:: routes:: server::

echo "== Its tests of long histories, with itself, while the new binary verifies a copy of each ledger that they verify"
cat >"$scratch/both" <<BOTH
#!/bin/sh
if [ "\$*" = "audit verify" ] && [ -z "\${DELEGATION_URL:-}" ]; then
  copy=\$(mktemp -d '$scratch/copy.XXXXXX') && mkdir "\$copy/default" && '$old' backup "\$copy/default/ledger.db" >/dev/null &&
    DELEGATION_HOME=\$copy '$new' audit verify >/dev/null || exit
fi
exec '$old' "\$@"
BOTH
put_under_test "$scratch/both"
passes_but_for verifier approvals:: model:: runs:: subgrants::
echo "All promises hold."
