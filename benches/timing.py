"""Timing whole processes, and printing a figure against its target."""

import json
import subprocess
import tempfile
import time
from dataclasses import dataclass, field
from pathlib import Path
from statistics import median

from home import BINARY, PROJECT, Home

REGO = str(PROJECT / "benches/like.rego")
QUESTION = {"bearer": "bench", "action": "fs.write", "asset": "/site/src/main.rs"}

missed: list[str] = []


@dataclass
class Job:
    """A command that has to succeed. `{}` in it stands for the next of `fills`."""

    words: list[str]
    home: Home
    env: dict[str, str] = field(default_factory=dict)
    stdin: Path = Path("/dev/null")
    fills: list[str] = field(default_factory=list)

    def seconds(self, wrapper: tuple[str, ...] = ()) -> float:
        words = [*wrapper, *(self.fills.pop() if word == "{}" else word for word in self.words)]
        env, quiet = self.home.env | self.env, subprocess.DEVNULL
        with self.stdin.open() as stdin:
            started = time.perf_counter()
            ran = subprocess.run(words, env=env, cwd=self.home.site, stdin=stdin, stdout=quiet, stderr=subprocess.PIPE)
            seconds = time.perf_counter() - started
        assert ran.returncode == 0, ran
        return seconds

    def megabytes(self) -> float:
        with tempfile.NamedTemporaryFile("r") as peak:
            self.seconds(("time", "-f", "%M", "-o", peak.name))
            return int(peak.read()) * 1024 / 1e6


def ours(home: Home, line: str, bearer: str = "") -> Job:
    return Job([BINARY, *line.split()], home, {"DELEGATION_BEARER": bearer})


def peers(home: Home, folder: Path) -> tuple[Job, Job]:
    """The `sqlite3` shell's durable insert and `opa eval`, with their files in that folder."""
    database, asked = str(folder / "peer.db"), folder / "input.json"
    Job(["sqlite3", database, "PRAGMA journal_mode=WAL; CREATE TABLE IF NOT EXISTS log (line)"], home).seconds()
    asked.write_text(json.dumps(QUESTION))
    return (
        Job(["sqlite3", database, f"PRAGMA synchronous=FULL; INSERT INTO log VALUES ('{'x' * 600}')"], home),
        Job(["opa", "eval", "--fail", "-d", REGO, "-i", str(asked), 'data.delegation.decision = "allow"'], home),
    )


def peak_megabytes(pid: int) -> float:
    return int(Path(f"/proc/{pid}/status").read_text().split("VmHWM:")[1].split()[0]) * 1024 / 1e6


def interleaved(rounds: int, *jobs: Job) -> list[float]:
    """Each job's median, after one round to warm up. They take turns, so that a busy spell falls on all alike."""
    times = [[job.seconds() for job in jobs] for _ in range(rounds + 1)]
    return [median(column) for column in zip(*times[1:])]


def report(what: str, figure: float, unit: str, *, most: float = 0, least: float = 0, detail: str = "") -> None:
    holds = figure <= most if most else figure >= least
    if not holds:
        missed.append(what)
    target = f"<= {most:g}" if most else f">= {least:g}"
    print(f"{'ok' if holds else 'MISSED':6} {what:42} {figure:7.2f} {unit:2} {target:7} {detail}", flush=True)


def ratio(what: str, one: float, other: float, *, most: float = 0, least: float = 0) -> None:
    report(what, one / other, "x", most=most, least=least, detail=f"{one * 1e3:.2f} ms : {other * 1e3:.2f} ms")
