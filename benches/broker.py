"""What the git broker adds to a push."""

import socket
import subprocess
import threading
from pathlib import Path
from statistics import median

from home import BINARY, Home, repository
from timing import ratio

ROUNDS = 7
TIMED_PUSH = "s=$(date +%s%N); git push -q {0} refs/heads/agent/{1}; echo $(($(date +%s%N) - s))"


def shell(home: Home, script: str, stdin: str = "") -> str:
    return subprocess.check_output(["sh", "-euc", script], env=home.env, cwd=home.site, input=stdin, text=True)


def commits(home: Home, branch: str, parent: str, count: int) -> None:
    """Puts that many commits on a branch, each of which changes one file."""
    # Git ends a walk by the commits' times, so they rise as in a real history.
    stream, began = "", int(shell(home, f"git log -1 --format=%ct {parent}")) + 1
    for number in range(count):
        text = f"{branch} {number}\n" * 40
        stream += f"commit refs/heads/{branch}\ncommitter Bench <bench@example.com> {began + number} +0000\ndata 1\nc\n"
        stream += f"from {parent}^0\n" if number == 0 else ""
        stream += f"M 644 inline part0/file{number % 100}.txt\ndata {len(text)}\n{text}\n"
    shell(home, "git fast-import --quiet", stream)


def serve_git(home: Home, server: socket.socket) -> None:
    daemon = ["git", "daemon", "--inetd", "--log-destination=none", "--export-all", "--enable=receive-pack", f"--base-path={home.root}"]
    while True:
        with server.accept()[0] as connection:
            connection.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
            subprocess.run(daemon, env=home.env, stdin=connection.fileno(), stdout=connection.fileno())


def push_times(folder: Path, history: int) -> tuple[float, float]:
    """The median push of 100 new commits, through the broker and direct. The first round fills the staging repository."""
    home = repository(folder, 100)
    server = socket.create_server(("127.0.0.1", 0))
    threading.Thread(target=serve_git, args=[home, server], daemon=True).start()
    commits(home, "base", "HEAD", history)
    # Each side has a remote of its own, so that neither has the other's commits to catch up with.
    for name in ("origin", "direct"):
        shell(home, f"git clone -q --bare . ../{name}.git; git remote add {name} git://127.0.0.1:{server.getsockname()[1]}/{name}.git")
    for number in range(ROUNDS + 1):
        commits(home, f"agent/{number}", "base", 100)

    start = "start --ref refs/heads/agent/* --no-force"
    command = [BINARY, "-q", *start.split(), "--confirm", home.run(f"{start} --dry-run -- sh"), "--", "sh", "-e"]
    rounds = []
    pipe, quiet = subprocess.PIPE, subprocess.DEVNULL
    with subprocess.Popen(command, env=home.env, cwd=home.site, stdin=pipe, stdout=pipe, stderr=quiet, text=True) as run:
        assert run.stdin and run.stdout
        for number in range(ROUNDS + 1):
            print(TIMED_PUSH.format("origin", number), file=run.stdin, flush=True)
            brokered = int(run.stdout.readline())
            rounds.append((brokered / 1e9, int(shell(home, TIMED_PUSH.format("direct", number))) / 1e9))
    through, direct = (median(column) for column in zip(*rounds[1:]))
    return through, direct


def broker(folder: Path) -> None:
    through, direct = push_times(folder, 100)
    ratio("100 commits, brokered : direct", through, direct, most=2)
    ratio("the same, after 50,000 commits : after 100", push_times(folder, 50_000)[0], through, most=1.2)


PARTS = (broker,)
