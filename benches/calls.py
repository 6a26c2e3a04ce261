"""What a hook call costs inside a run, at its start and after a long day."""

import json
import subprocess
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from pathlib import Path

from home import BINARY, PROJECT, Home, repository
from timing import peak_megabytes, ratio, report

IDLE_SECONDS = 20


@dataclass
class Run:
    """A boxed run whose command is `scripted_agent.py`."""

    supervisor: "subprocess.Popen[str]"

    def ask(self, order: str) -> list[float]:
        assert self.supervisor.stdin and self.supervisor.stdout
        print(order, file=self.supervisor.stdin, flush=True)
        seconds: list[float] = json.loads(self.supervisor.stdout.readline())
        return seconds

    def busy_seconds(self) -> float:
        """The processor time of the supervisor's live threads so far."""
        threads = Path(f"/proc/{self.supervisor.pid}/task").glob("*/schedstat")
        return sum(int(thread.read_text().split()[0]) for thread in threads) / 1e9

    def peak_until_it_ends(self) -> float:
        """Ends the command, and follows the supervisor through its last snapshot and its digest."""
        assert self.supervisor.stdin
        peak = peak_megabytes(self.supervisor.pid)
        self.supervisor.stdin.close()
        while self.supervisor.poll() is None:
            with suppress(IndexError):  # A process that is exiting has no such figure.
                peak = peak_megabytes(self.supervisor.pid)
            time.sleep(0.005)
        return peak


@contextmanager
def started(home: Home) -> Iterator[Run]:
    # The peer's database is on the same disk as the ledger, and out of the snapshots' way.
    peer = home.root / "peer"
    peer.mkdir()
    flags = ["--read", str(PROJECT / "benches"), "--write", str(peer)]
    agent = ["python3", "-B", str(PROJECT / "benches/scripted_agent.py"), str(peer)]
    phrase = home.run(" ".join(["start", *flags, "--dry-run", "--", *agent]))
    command = [BINARY, "start", "-q", *flags, *(["--confirm", phrase] if phrase else []), "--", *agent]
    pipe = subprocess.PIPE
    with subprocess.Popen(command, env=home.env, cwd=home.site, stdin=pipe, stdout=pipe, text=True) as supervisor:
        yield Run(supervisor)
    assert supervisor.returncode == 0


def inside(folder: Path) -> None:
    home = repository(folder, 100)
    with started(home) as run:
        hooking, inserting, evaluating = run.ask("race 300")
    assert home.run("audit list --action shell.build --decision allow"), "the hook allowed nothing"
    ratio("hook in a run : sqlite3 insert", hooking, inserting, most=1)
    ratio("opa eval : hook in a run", evaluating, hooking, least=4)


def long_run(folder: Path) -> None:
    """The first and the last calls cannot take turns, so each is measured against the insert beside it."""
    home = repository(folder, 100)
    with started(home) as run:
        first, first_insert, _ = run.ask("race 200")
        snapshots = run.ask("work 1000")
        last, last_insert, _ = run.ask("race 200")
        time.sleep(1)  # The last call's thread has to end first, or its time would be taken off.
        before = run.busy_seconds()
        time.sleep(IDLE_SECONDS)
        report("the supervisor, idle", 100 * (run.busy_seconds() - before) / IDLE_SECONDS, "%", most=0.5)
        report("the supervisor to its end, memory", run.peak_until_it_ends(), "MB", most=40)
    assert int(home.run("audit checkpoint").split(":")[0]) > 200_000, "some calls were not logged"
    [record] = home.root.glob("home/*/snapshots/runs/*.json")
    assert len(json.loads(record.read_text())["assets"][0]["trees"]) > 1000, "some snapshots were not taken"
    detail = f"{last * 1e3:.2f} ms : {first * 1e3:.2f} ms"
    report("after 100,000 calls : the first", (last / last_insert) / (first / first_insert), "x", most=1.2, detail=detail)
    ratio("a call with a snapshot, last : first", *snapshots[::-1], most=1.2)


PARTS = (inside, long_run)
