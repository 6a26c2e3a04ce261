#!/usr/bin/env bash
# Holds `mcp` and `mcp wrap` to the official Python client, and REST to its own OpenAPI document. `run.sh mcp` leaves REST out.
# It needs jq, `pip install mcp schemathesis`, `npm install -g @modelcontextprotocol/server-filesystem`, and `delegation` on the PATH.
set -euo pipefail
here=$(cd "$(dirname "$0")" && pwd)
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
unset "${!DELEGATION_@}"
mkdir "$scratch/site" && cd "$scratch/site"

start() {
  export DELEGATION_HOME=$scratch/$1
  unset DELEGATION_TOKEN
  delegation init -q --no-passphrase --policy coding
  delegation agent identity register -q --kind user_owned --agent-id agent_coder_01 --approve
  delegation consent propose -q --delegate-agent-id agent_coder_01 --consent-id dcons_daily_work --approve
  DELEGATION_TOKEN=$(delegation principal token -q --mint dcons_daily_work)
  export DELEGATION_TOKEN
} >/dev/null

start mcp
python3 "$here/mcp_client.py"

start wrap
unset DELEGATION_TOKEN
delegation policy apply -q "$here/../../examples/policies/mcp-files.toml" --approve >/dev/null
DELEGATION_BEARER=$(delegation grant mint -q) python3 "$here/wrapped_files.py"
delegation audit verify
[[ ${1:-} != mcp ]] || exit 0

start rest
bearer=$(delegation grant mint -q --max-actions 0)
# Real ids, so that answers other than refusals are held to their schemas too.
cat >schemathesis.toml <<END
[parameters]
"path.agent_id" = "agent_coder_01"
"path.consent_id" = "dcons_daily_work"
"path.grant_id" = "$(delegation grant list -q)"
"path.run_id" = "$(DELEGATION_BEARER=$bearer delegation run create -q)"
"path.intent_id" = "$(DELEGATION_BEARER=$bearer delegation action begin -q --action fs.write)"
"path.proposal_id" = "$(delegation agent identity register --kind delegate --json | jq -r .proposal_id)"
"path.principal_ref" = "$(delegation principal whoami -q)"
END
read -r url < <(exec delegation serve -q --listen 127.0.0.1:0)
server=$!
trap 'kill $server; rm -rf "$scratch"' EXIT
fuzz() {
  schemathesis run "$url/openapi.json" --seed 1 --max-examples "${EXAMPLES:-20}" --suppress-health-check all \
    --checks not_a_server_error,status_code_conformance,content_type_conformance,response_schema_conformance \
    -H "Authorization: Bearer $DELEGATION_TOKEN" -H "X-Delegation-Bearer: $bearer" "$@"
}
# What ends authority goes last, so that the rest is tried while there is some.
ending='/stop$|/suspend$'
fuzz --exclude-method DELETE --exclude-path-regex "$ending"
fuzz --include-method DELETE --include-path-regex "$ending"
delegation audit verify
