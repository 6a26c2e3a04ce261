#!/usr/bin/env bash
# Lints action.yml, the example workflows and the project's own. It needs actionlint on PATH, which conda-forge has.
set -euo pipefail
project=$(cd "$(dirname "$0")/.." && pwd)
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT

# actionlint reads an action only where a workflow of the same repository uses it by its path.
cd "$scratch"
git init -q
mkdir -p .github/workflows
cp "$project/action.yml" .
cp "$project"/.github/workflows/*.yml .github/workflows
for workflow in "$project"/examples/*-workflow.yml; do
  sed 's|acme/delegation@main|./|' "$workflow" >".github/workflows/${workflow##*/}"
done
actionlint
echo "action.yml and the workflows pass"
