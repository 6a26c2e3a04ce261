#!/bin/sh
# Gates a real `git push` to a local bare repository: asked, approved, pushed, revoked, refused.
# It needs `delegation` and `git` on the PATH, and works in a scratch home.
set -eu

scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
unset DELEGATION_KEY DELEGATION_TOKEN DELEGATION_TENANT DELEGATION_URL DELEGATION_ENABLED DELEGATION_BEARER_FILE
export DELEGATION_HOME="$scratch/home"
git init -q --bare "$scratch/remote.git"
git init -q -b main "$scratch/site"
cd "$scratch/site"
git remote add origin "$scratch/remote.git"

commit() { git -c user.name=agent -c user.email=agent@example.com commit -q --allow-empty -m "$1"; }
push() { delegation exec -- git push origin main; }
pushed() { git -C "$scratch/remote.git" rev-list --all --count; }

delegation init --no-passphrase --policy coding
delegation agent identity register --kind user_owned --agent-id agent_coder_01 --approve
delegation consent propose --delegate-agent-id agent_coder_01 --approve
DELEGATION_BEARER=$(delegation grant mint -q)
export DELEGATION_BEARER

echo '# The agent tries to push. It has to ask, and nothing is pushed.'
commit first
push || [ $? -eq 75 ]
[ "$(pushed)" -eq 0 ]

echo '# You approve that one command, and the agent tries again.'
delegation proposal approve "$(delegation proposal list -q --status waiting_approval)"
push
[ "$(pushed)" -eq 1 ]

echo '# You revoke the grant, and the next push is refused.'
delegation grant revoke "$(delegation grant list -q)"
commit second
push || [ $? -eq 77 ]
[ "$(pushed)" -eq 1 ]

delegation audit list --action git.push
delegation audit verify
