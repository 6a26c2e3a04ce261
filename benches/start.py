"""What it is like to work under `start`: how often it asks, and what its terminal costs."""

import json
import os
import pty
import shlex
import subprocess
import time
from collections import Counter
from pathlib import Path
from statistics import median

from home import BINARY, Home, repository
from timing import ratio, report

DAY = [
    "echo 'def add(a, b): return a + b' > calc.py",
    "echo 'import calc; assert calc.add(1, 2) == 3' > test_calc.py && python3 test_calc.py",
    "mkdir -p scratch/out && echo x > scratch/out/log && rm -rf scratch",
    'd=$(mktemp -d) && cp calc.py "$d" && rm -rf "$d"',
    "echo x > $TMPDIR/notes && rm -r $TMPDIR/notes",
    "git checkout -q -b work && git add calc.py test_calc.py && git commit -qm 'Add calc'",
    "echo oops >> calc.py && git checkout -- calc.py",
    "echo oops >> calc.py && git stash -q && git stash drop -q",
    "git commit -q --allow-empty -m oops && git reset -q --hard HEAD~1",
    "git checkout -q - && git commit -q --allow-empty -m meanwhile && git checkout -q work && git rebase -q @{-1}",
    "python3 -m venv --without-pip .venv && rm -rf .venv __pycache__",
    "mkdir dep && echo '{\"name\":\"dep\",\"version\":\"1.0.0\"}' > dep/package.json && npm install --offline --no-audit ./dep",
    "rm -rf node_modules && git clean -fdq",
    "git push origin work",
]


def under_start(home: Home, script: str) -> str:
    """What a shell script prints under `start`. It is given on stdin, since it may be too long for an argument."""
    command = [BINARY, "start", "-q", "--", "sh", "-s"]
    return subprocess.run(command, input=script, env=home.env, cwd=home.site, text=True, capture_output=True).stdout


def questions(folder: Path) -> None:
    """Judges, and never runs, each {"command"} in the file that COMMANDS names. /testbed stands for the repository."""
    if "COMMANDS" not in os.environ:
        print("questions: not measured, since COMMANDS names no file")
        return
    home = repository(folder, 100)
    lines = Path(os.environ["COMMANDS"]).read_text().splitlines()
    commands = [json.loads(line)["command"].replace("/testbed", str(home.site)) for line in lines]
    script = "".join(f"delegation check --json -- {shlex.quote(command)} 2>&1 </dev/null\n" for command in commands)
    answers = [json.loads(line) for line in under_start(home, script).splitlines()]
    assert len(answers) == len(commands), "some commands were not judged"
    stops = Counter(f"{it.get('decision')} {it.get('action')}" for it in answers if it.get("decision") != "allow")
    asked = sum(it.get("decision") == "propose" for it in answers)
    report("commands that ask", 100 * asked / len(answers), "%", most=0.3, detail=f"of {len(answers)}: {dict(stops)}")


def day(folder: Path) -> None:
    home = repository(folder, 100)
    settings = ("config --global user.name Bench", "config --global user.email b@example.com")
    for line in (*settings, "init -q --bare ../remote", "remote add origin ../remote"):
        subprocess.run(["git", *line.split()], env=home.env, cwd=home.site, check=True)
    script = "".join(f"delegation exec -- sh -c {shlex.quote(step)} >&2 </dev/null; echo $?\n" for step in DAY)
    statuses = under_start(home, script).split()
    stopped = [(step, status) for step, status in zip(DAY, statuses, strict=True) if status != "0"]
    questions = home.run("audit list --decision propose").split()
    assert stopped[-1][0] == DAY[-1] and len(questions) == len(stopped), (stopped, questions)
    report("questions in a day's work", len(questions), "", most=1, detail="; ".join(step for step, _ in stopped))


def through_a_terminal(home: Home, command: list[str]) -> float:
    """How long a command takes, when all that it prints to its terminal is read at once."""
    master, slave = pty.openpty()
    started = time.perf_counter()
    with subprocess.Popen(command, env=home.env, cwd=home.site, stdin=slave, stdout=slave, stderr=slave) as child:
        os.close(slave)
        read = 0
        try:
            while piece := os.read(master, 1 << 16):
                read += len(piece)
        except OSError:
            pass  # Linux says with EIO that the other end has closed.
    os.close(master)
    assert child.returncode == 0 and read >= 100_000_000, (child.returncode, read)
    return time.perf_counter() - started


def relay(folder: Path) -> None:
    home = repository(folder, 1)
    printing = f"yes {'x' * 79} | head -c 100000000"
    sides = ([BINARY, "start", "-q", "--", "sh", "-c", printing], ["script", "-qc", printing, "/dev/null"])
    rounds = [[through_a_terminal(home, side) for side in sides] for _ in range(5)]
    ratio("100 MB through start : script -qc", *(median(column) for column in zip(*rounds)), most=1)


PARTS = (questions, day, relay)
