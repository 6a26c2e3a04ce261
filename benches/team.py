"""A team's policy, written once for us and once for OPA."""

import json
import subprocess
from pathlib import Path

from home import PROJECT, Home

PEOPLE, GROUPS, MEMBERS, RULES = 200, 50, 12, 100
GOVERNED = ("service.deploy", "git.push", "package.publish", "repo.merge")


def enrol(home: Home, number: int) -> str:
    """Enrols one more person, and gives their ref."""
    key = home.root / f"person{number}"
    subprocess.run(["ssh-keygen", "-q", "-t", "ed25519", "-N", "", "-C", key.name, "-f", key], check=True)
    added = json.loads(home.run(f"principal add --public-key {key}.pub --approve --json"))
    return str(added["principal_ref"])


def organise(home: Home) -> Path:
    """Gives the home its people, groups and approval rules. Returns a file with the same as OPA's data."""
    people = [enrol(home, number) for number in range(PEOPLE)]
    stride = PEOPLE // GROUPS
    groups = {f"group{n}": [people[(n * stride + m) % PEOPLE] for m in range(MEMBERS)] for n in range(GROUPS)}
    rules = [
        {
            "actions": [GOVERNED[n % len(GOVERNED)]],
            "destinations": [f"prod/service{n}/**"],
            "by": f"group{n % GROUPS}",
            "quorum": 2,
            "not_requester": True,
        }
        for n in range(RULES)
    ]
    lines = [(PROJECT / "examples/policies/coding.toml").read_text(), "[groups]"]
    lines += [f"{name} = {json.dumps(members)}" for name, members in groups.items()]
    for rule in rules:
        lines += ["[[approvals]]", *(f"{name} = {json.dumps(value)}" for name, value in rule.items())]
    policy, data = home.root / "team.toml", home.root / "team.json"
    policy.write_text("\n".join(lines))
    home.run(f"policy apply {policy} --approve")
    data.write_text(json.dumps({"team": {"groups": groups, "approvals": rules}}))
    return data
