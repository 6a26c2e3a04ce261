"""What lending a tool adds to each call of it."""

import subprocess
from pathlib import Path
from statistics import median

from home import BINARY, repository
from timing import ratio

# The classifier knows `stern` as a program that only reads, so no call asks. Each line has two times, in nanoseconds.
ROUNDS = """for round in $(seq 100); do
  a=$(date +%s%N); stern web; b=$(date +%s%N); /bin/true web; c=$(date +%s%N); delegation check -q -- ls >/dev/null; d=$(date +%s%N)
  /bin/true; e=$(date +%s%N); echo $((b - a - (c - b))) $((d - c - (e - d)))
done"""


def lent(folder: Path) -> None:
    """Each side is what it takes beyond starting a program that does nothing."""
    home = repository(folder, 100)
    (home.root / "home/tools.toml").write_text('[stern]\nprogram = "/bin/true"\nhosts = ["example.com"]\n')
    command = [BINARY, "start", "-q", "--lend", "stern", "--", "sh", "-ec", ROUNDS]
    printed = subprocess.check_output(command, env=home.env, cwd=home.site, stdin=subprocess.DEVNULL, text=True)
    rounds = [[int(time) / 1e9 for time in line.split()] for line in printed.splitlines()]
    added, check = (median(column) for column in zip(*rounds))
    ratio("what a lent call adds : check", added, check, most=3)


PARTS = (lent,)
