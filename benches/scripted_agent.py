"""The command of the runs in `calls.py`. It takes orders on stdin, and answers each with a list of times."""

import itertools
import json
import os
import socket
import sys
import time
from hashlib import sha256
from pathlib import Path
from statistics import median

from home import Home, Json
from timing import Job, peers

CALLS_FOR_EACH_SNAPSHOT = 100
numbers = itertools.count()


def tool_call(command: str) -> Json:
    return {"tool_name": "Bash", "tool_use_id": str(next(numbers)), "tool_input": {"command": command}}


def race(home: Home, rounds: int) -> list[float]:
    """The median hook process before a call, and that of each peer. The call's end is reported too, but not timed."""
    payload = home.root / "call.json"
    hook = Job(["delegation", "hook", "run", "claude"], home, stdin=payload)
    others = peers(home, home.root)
    times = []
    for number in range(rounds + 1):
        call = tool_call(f"cargo test case_{number} 2>&1 | tail -20")
        payload.write_text(json.dumps(call))
        times.append([job.seconds() for job in (hook, *others)])
        payload.write_text(json.dumps(call | {"hook_event_name": "PostToolUse"}))
        hook.seconds()
    return [median(column) for column in zip(*times[1:])]


def send(message: Json) -> Json:
    with socket.socket(socket.AF_UNIX) as connection:
        connection.connect(os.environ["DELEGATION_SUPERVISOR"])
        connection.sendall(json.dumps({"message": message}).encode() + b"\n")
        answer: dict[str, Json] = json.loads(connection.makefile().readline())
        assert "Ok" in answer, answer
        return answer["Ok"]


def make_call(command: str) -> float:
    """Sends what a hook would before and after a call, without the time that starting so many processes takes."""
    payload = tool_call(command)
    call = sha256(json.dumps(payload).encode()).hexdigest()
    subject = {"ToolCall": {"harness": "Claude", "payload": payload}}
    started = time.perf_counter()
    ruling = send({"Judge": {"subject": subject, "surroundings": {"folder": os.getcwd()}, "purpose": {"Begin": {"call": call}}}})
    seconds = time.perf_counter() - started
    assert ruling["decision"]["decision"] == "allow", ruling
    route = {"method": "POST", "path": "/api/v1/delegation/calls/{call}/finish"}
    assert send({"Call": route | {"fields": {"call": call, "outcome": "succeeded"}}})
    return seconds


def work(snapshots: int) -> list[float]:
    """Makes calls, of which some follow an edit and take a snapshot. Gives the median of the first fifty of those, and of the last."""
    times = []
    for number in range(snapshots):
        for case in range(CALLS_FOR_EACH_SNAPSHOT - 1):
            make_call(f"cargo test case_{number}_{case}")
        Path("part0/file0.txt").write_text(f"edit {number}\n")
        times.append(make_call("rm -r part0"))
    return [median(times[:50]), median(times[-50:])]


def main() -> None:
    home = Home(Path(sys.argv[1]))
    home.site, home.env = Path.cwd(), dict(os.environ)
    for order, count in map(str.split, sys.stdin):
        print(json.dumps(race(home, int(count)) if order == "race" else work(int(count))), flush=True)


if __name__ == "__main__":
    main()
