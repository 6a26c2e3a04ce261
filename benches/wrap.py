"""What `mcp wrap` adds to a tool call."""

import json
import subprocess
import sys
import tempfile
import time
from pathlib import Path
from statistics import median

from home import BINARY, Home
from timing import ours, ratio

ROUNDS = 300
SERVER = """
import json, sys
for line in sys.stdin:
    print(json.dumps({"jsonrpc": "2.0", "id": json.loads(line)["id"], "result": {"content": []}}), flush=True)
"""
POLICY = """
actions."mcp.files.write_file" = { class = "local", blast_radius = "low", path = "{path}" }
systems.mcp = { max_blast_radius = "low", allow = ["*"] }
systems.fs = { max_blast_radius = "low", allow = ["write"] }
"""


def round_trip(server: "subprocess.Popen[str]", line: str) -> float:
    assert server.stdin and server.stdout
    started = time.perf_counter()
    print(line, file=server.stdin, flush=True)
    answer = server.stdout.readline()
    seconds = time.perf_counter() - started
    assert json.loads(answer)["result"] == {"content": []}, answer
    return seconds


def granted(folder: Path) -> tuple[Home, str]:
    """A home of its own, and a bearer."""
    home = Home(Path(tempfile.mkdtemp(dir=folder)))
    (home.root / "policy.toml").write_text(POLICY)
    home.run("init --no-passphrase")
    home.run("policy apply ../policy.toml --approve")
    home.run("agent identity register --kind user_owned --agent-id agent_bench_01 --approve")
    home.run("consent propose --delegate-agent-id agent_bench_01 --consent-id dcons_bench_0000 --approve")
    return home, home.mint()["bearer"]


def wrapped(folder: Path) -> None:
    # The check has another ledger, since one that the wrapper holds open would spare it the fold.
    (home, bearer), (other, others_bearer) = granted(folder), granted(folder)
    check = ours(other, "check --action fs.write --asset src/main.rs", others_bearer)
    params = {"name": "write_file", "arguments": {"path": f"{home.site}/src/main.rs", "content": "x" * 1000}}
    line = json.dumps({"jsonrpc": "2.0", "id": 1, "method": "tools/call", "params": params})
    server, env, pipe = [sys.executable, "-c", SERVER], home.env | {"DELEGATION_BEARER": bearer}, subprocess.PIPE
    with (
        subprocess.Popen(server, stdin=pipe, stdout=pipe, text=True) as direct,
        subprocess.Popen([BINARY, "mcp", "wrap", "--name", "files", "--", *server], env=env, stdin=pipe, stdout=pipe, text=True) as wrapper,
    ):
        rounds = [(round_trip(wrapper, line) - round_trip(direct, line), check.seconds()) for _ in range(ROUNDS + 1)]
    assert int(home.run("audit checkpoint").split(":")[0]) > 2 * ROUNDS, "some calls were not logged"
    added, checking = (median(column) for column in zip(*rounds[1:]))
    ratio("what mcp wrap adds to a call : check", added, checking, most=1)


PARTS = (wrapped,)
