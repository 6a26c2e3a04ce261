"""A scratch home with a ledger, filled through the binary alone."""

import json
import os
import socket
import subprocess
import tempfile
import time
from collections.abc import Iterator
from contextlib import contextmanager
from itertools import count
from pathlib import Path
from typing import Any

PROJECT = Path(__file__).resolve().parent.parent
BINARY = os.environ.get("DELEGATION", str(PROJECT / "target/release/delegation"))
GRANTS_PER_CONSENT = 100
# With each consent's own signature and its token's, this makes one entry in a hundred signed.
SIGNED_PER_CONSENT = 8

Json = dict[str, Any]


class Home:
    def __init__(self, root: Path) -> None:
        self.root, self.site = root, root / "site"
        self.site.mkdir(parents=True, exist_ok=True)
        self.env = {"PATH": os.environ["PATH"], "HOME": str(root), "DELEGATION_HOME": str(root / "home")}

    def run(self, line: str, bearer: str = "") -> str:
        env = self.env | {"DELEGATION_BEARER": bearer}
        return subprocess.check_output([BINARY, "-q", *line.split()], env=env, cwd=self.site, text=True).strip()

    def mint(self) -> Json:
        minted: Json = json.loads(self.run("grant mint --json --consent-id dcons_bench_0000 --max-actions 0"))
        return minted

    @contextmanager
    def served(self) -> Iterator[tuple[str, int]]:
        """The URL and the process id of a server for this home."""
        command = [BINARY, "serve", "-q", "--listen", "127.0.0.1:0"]
        with subprocess.Popen(command, env=self.env, stdout=subprocess.PIPE, text=True) as server:
            try:
                assert server.stdout
                yield server.stdout.readline().strip(), server.pid
            finally:
                server.terminate()

    def fill(self, consents: int) -> None:
        """Writes 100 grants and about 1,000 entries for each consent, unless that has been done."""
        if (self.root / "filled").exists():
            return
        self.run("init --no-passphrase --policy coding")
        self.run("agent identity register --kind user_owned --agent-id agent_bench_01 --approve")
        with self.served() as (url, _):
            address = ("127.0.0.1", int(url.rpartition(":")[2]))
            sockets = [socket.create_connection(address) for _ in range(GRANTS_PER_CONSENT)]
            for number in range(consents):
                self.live_through(f"dcons_bench_{number:04}", sockets)
            for each in sockets:
                each.close()
        (self.root / "filled").touch()

    def live_through(self, consent: str, sockets: list[socket.socket]) -> None:
        """Each grant has a task of its own, edits twice, reads, is refused, and records steps. One in ten is revoked."""
        self.run(f"consent propose --delegate-agent-id agent_bench_01 --consent-id {consent} --approve")
        token = "Authorization: Bearer " + self.run(f"principal token --mint {consent}")
        mint = f"grant mint --json --ttl 24h --consent-id {consent}"
        grants = [json.loads(self.run(mint)) for _ in range(SIGNED_PER_CONSENT)]
        terms = {"assets": [str(self.site)], "ttl_seconds": 86400}
        tasks = [f"task_{consent[-4:]}_{n}" for n in range(GRANTS_PER_CONSENT - SIGNED_PER_CONSENT)]
        grants += together(sockets, [("POST grants", token, {**terms, "task_ref": task}) for task in tasks])
        bearers = ["X-Delegation-Bearer: " + grant["bearer"] for grant in grants]

        def each(route: str, body: Json) -> list[Json]:
            return together(sockets, [(route, bearer, body) for bearer in bearers])

        def judged(route: str, action: str, asset: str) -> list[Json]:
            """Each request has a command of its own, which the ledger keeps."""
            bodies = ({"action": action, "asset": asset, "command": f"tool --case {consent}_{n} {asset}"} for n in count())
            return together(sockets, [(route, bearer, body) for bearer, body in zip(bearers, bodies)])

        for name in ("main.rs", "lib.rs"):
            begun = judged("POST actions", "fs.write", f"{self.site}/src/{name}")
            routes = [f"POST actions/{decision['intent_id']}/finish" for decision in begun]
            together(sockets, [(route, bearer, {"outcome": "succeeded"}) for route, bearer in zip(routes, bearers)])
        judged("POST check", "fs.read", f"{self.site}/README.md")
        judged("POST check", "fs.write", "/etc/hosts")
        for step in ("advance_step", "complete_task"):
            each("POST audit", {"action": step, "evidence_refs": ["commit:9fceb02"]})
        together(sockets, [(f"DELETE grants/{grant['grant']['grant_id']}", token, {}) for grant in grants[::10]])


def plant(folder: Path, files: int) -> None:
    """Writes that many small files, a hundred to a folder."""
    for number in range(files):
        parent = folder / f"part{number // 100}"
        if number % 100 == 0:
            parent.mkdir(parents=True)
        (parent / f"file{number}.txt").write_text(f"line {number}\n" * 20)


def repository(folder: Path, files: int) -> Home:
    """A home whose site is a packed repository of that many files."""
    home = Home(Path(tempfile.mkdtemp(dir=folder)))
    home.run("init --no-passphrase --policy coding")
    home.run("agent identity register --kind user_owned --agent-id agent_bench_01 --approve")
    home.run("consent propose --delegate-agent-id agent_bench_01 --approve")
    plant(home.site, files)
    # Git reads a file again if it is as new as the index, which would slow `git status` and flatter us.
    time.sleep(1)
    settings = "-c user.name=Bench -c user.email=bench@example.com -c gc.auto=0 -c core.bigFileThreshold=1"
    for line in ("init", "add .", "commit -m first", "gc"):
        subprocess.run(["git", *settings.split(), *line.split()], env=home.env, cwd=home.site, check=True, capture_output=True)
    return home


def together(sockets: list[socket.socket], requests: list[tuple[str, str, Json]]) -> list[Json]:
    """Sends each (route, credential, body) on a connection of its own, and then reads the answers."""
    for connection, (route, credential, body) in zip(sockets, requests):
        (method, path), text = route.split(), json.dumps(body)
        head = f"{method} /api/v1/delegation/{path} HTTP/1.1\r\nHost: bench\r\n{credential}"
        connection.sendall(f"{head}\r\nContent-Length: {len(text)}\r\n\r\n{text}".encode())
    answers = [connection.recv(1 << 16) for connection in sockets[: len(requests)]]
    for answer in answers:
        assert answer.startswith(b"HTTP/1.1 20"), answer
    return [json.loads(answer.partition(b"\r\n\r\n")[2]) for answer in answers]
