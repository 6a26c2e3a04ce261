#!/usr/bin/env python3
"""Measures the release binary against its targets, beside its peers. docs/performance.md gives the method."""

import argparse
import json
import os
import re
import shutil
import socket
import subprocess
import sys
import tempfile
import time
import urllib.request
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from statistics import median, quantiles

import box
import broker
import calls
import lent
import start
import team
import wrap
from home import BINARY, PROJECT, Home, plant, repository, together
from timing import QUESTION, REGO, Job, interleaved, missed, ours, peak_megabytes, peers, ratio, report

ROUNDS = 300
CHECK = "check --action fs.write --asset src/main.rs"
STEP = "audit append --action advance_step --evidence-refs commit:9fceb02"


def filled(folder: Path, consents: int) -> Home:
    home = Home(folder / f"consents-{consents}")
    home.fill(consents)
    return home


def written(path: Path, text: str) -> Path:
    path.write_text(text)
    return path


def process(folder: Path) -> None:
    home = filled(folder, 1)
    bearer = home.mint()["bearer"]
    insert, _ = peers(home, folder)
    call = {"tool_name": "Bash", "tool_use_id": "1", "tool_input": {"command": "cargo test 2>&1 | tail -20"}}
    hook = ours(home, "hook run claude", bearer)
    hook.stdin = written(folder / "call.json", json.dumps(call))
    jobs = [insert, ours(home, CHECK, bearer), ours(home, STEP, bearer), hook]
    inserting, checking, appending, hooking = interleaved(ROUNDS, *jobs)
    assert home.run("audit list --action shell.build --decision allow"), "the hook allowed nothing"
    ratio("check : sqlite3 insert", checking, inserting, most=1.5)
    ratio("audit append : sqlite3 insert", appending, inserting, most=1.5)
    ratio("hook : sqlite3 insert", hooking, inserting, most=1.5)
    report("audit append, memory", jobs[2].megabytes(), "MB", most=15)


def writers(folder: Path) -> None:
    home = filled(folder, 1)
    step = ours(home, STEP, home.mint()["bearer"])
    [lone] = interleaved(ROUNDS, step)
    with ThreadPoolExecutor(32) as pool:
        times = list(pool.map(lambda _: step.seconds(), range(32 * 100)))
    ratio("p99 of 32 writers : a lone write", quantiles(times, n=100)[98], lone, most=64)


def everyday(home: Home) -> dict[str, Job]:
    oldest = home.run("grant list --limit 1 --cursor 2")
    revoke = ours(home, "grant revoke {}")
    revoke.fills = [home.mint()["grant"]["grant_id"] for _ in range(ROUNDS + 2)]
    return {
        "check": ours(home, CHECK, home.mint()["bearer"]),
        "check of a command": ours(home, "check -- cargo test", home.mint()["bearer"]),
        "mint": ours(home, "grant mint --consent-id dcons_bench_0000"),
        "revoke": revoke,
        "status": ours(home, "status"),
        "audit list --grant-id": ours(home, f"audit list --grant-id {oldest}"),
        "audit list --decision": ours(home, "audit list --decision deny"),
    }


def scale(folder: Path) -> None:
    large, small = everyday(filled(folder, 1000)), everyday(filled(folder, 1))
    for name, job in large.items():
        ratio(f"{name}, large : small", *interleaved(ROUNDS, job, small[name]), most=1.2)
        report(f"{name}, large, memory", job.megabytes(), "MB", most=20)


def verify(folder: Path) -> None:
    home, export = filled(folder, 1000), folder / "log.jsonl"
    with export.open("w") as file:
        subprocess.run([BINARY, "audit", "export"], env=home.env, stdout=file, check=True)
        os.fsync(file)
    offline, replay = ours(home, f"audit verify --file {export}"), ours(home, "audit verify")
    hashing, reading, replaying = interleaved(3, Job(["sha256sum", str(export)], home), offline, replay)
    print(f"the export has {home.run('audit checkpoint').split(':')[0]} entries in {export.stat().st_size / 1e6:.0f} MB")
    ratio("verify --file : sha256sum", reading, hashing, most=2)
    report("verify --file, memory", offline.megabytes(), "MB", most=100)
    ratio("verify : sha256sum", replaying, hashing, most=10)
    revoke, waits = ours(home, "grant revoke {}"), []
    revoke.fills = [home.mint()["grant"]["grant_id"] for _ in range(100)]
    with ThreadPoolExecutor(1) as pool:
        peak = pool.submit(replay.megabytes)
        while revoke.fills and not peak.done():
            waits.append(revoke.seconds())
            time.sleep(replaying / 100)
    report("verify, memory", peak.result(), "MB", most=200)
    report("slowest revoke during verify", max(waits) * 1e3, "ms", most=100, detail=f"of {len(waits)}")


def load(folder: Path, url: str, body: object, header: str) -> tuple[int, float]:
    """How many requests 64 connections had answered in 5 s, and how many that is a second."""
    script = written(folder / "post.lua", f'wrk.method = "POST"\nwrk.body = [[{json.dumps(body)}]]')
    told = subprocess.check_output(["wrk", "-t1", "-c64", "-d5s", "-s", script, "-H", header, url], text=True)
    found = re.search(r"(\d+) requests in.*Requests/sec: +([\d.]+)", told, re.S)
    assert found and "Non-2xx" not in told and "Socket errors" not in told, told
    return int(found[1]), float(found[2])


def opa_says(address: str, question: dict[str, str]) -> str:
    body = json.dumps({"input": question}).encode()
    direct = urllib.request.build_opener(urllib.request.ProxyHandler({}))
    with direct.open(f"http://{address}/v1/data/delegation/decision", body) as answer:
        return str(json.load(answer)["result"])


def server(folder: Path) -> None:
    home = filled(Path(tempfile.mkdtemp(dir=folder)), 1)
    data = str(team.organise(home))
    header = "X-Delegation-Bearer: " + home.mint()["bearer"]
    with socket.create_server(("127.0.0.1", 0)) as free:
        address = f"127.0.0.1:{free.getsockname()[1]}"
    command = ["opa", "run", "--server", "--skip-version-check", "--log-level", "error", "--addr", address, REGO, data]
    with subprocess.Popen(command) as opa, home.served() as (url, pid):
        try:
            time.sleep(2)
            asked = {"action": "fs.write", "asset": f"{home.site}/src/main.rs"}
            assert opa_says(address, QUESTION) == "allow"
            assert opa_says(address, QUESTION | {"action": "git.push", "destination": "prod/service1/web"}) == "propose"
            rounds = [
                (
                    load(folder, f"{url}/api/v1/delegation/check", asked, header),
                    load(folder, f"http://{address}/v1/data/delegation/decision", {"input": QUESTION}, header),
                )
                for _ in range(3)
            ]
        finally:
            opa.terminate()
        peak = peak_megabytes(pid)
    assert int(home.run("audit checkpoint").split(":")[0]) >= sum(own[0] for own, _ in rounds), "some were not logged"
    own, peer = (median(rate for _, rate in side) for side in zip(*rounds))
    report("logged decisions : OPA's unlogged", own / peer, "x", least=2, detail=f"{own:.0f}/s : {peer:.0f}/s")
    report("server, memory", peak, "MB", most=50)


def strain(folder: Path) -> None:
    """Single requests that are as heavy as an agent can make them."""
    home = filled(Path(tempfile.mkdtemp(dir=folder)), 1)
    mint = "grant mint --consent-id dcons_bench_0000 --max-actions 0"
    bearer = home.run(mint + "".join(f" --exclude *.key{n}" for n in range(60)))
    for _ in range(8):
        bearer = home.run("grant mint --parent", bearer)
    acts = [{"action": "fs.write", "path": f"{home.site}/{'d/' * 400}{n}"} for n in range(1000)]
    lease = home.run("run acquire --lease 10m " + home.run("run create", plain := home.run(mint)), plain)
    with home.served() as (url, _), socket.create_connection(("127.0.0.1", int(url.rpartition(":")[2]))) as connection:
        started = time.perf_counter()
        together([connection], [("POST check", f"X-Delegation-Bearer: {bearer}", {"acts": acts})])
        report("1,000 deep paths, 60 exclusions, depth 8", time.perf_counter() - started, "s", most=1)
        begin = ("POST actions", f"X-Delegation-Bearer: {lease}", {"action": "fs.write", "asset": f"{home.site}/a"})
        for _ in range(2000):
            together([connection], [begin])
    report("ending a lease with 2,000 open actions", ours(home, "run release", lease).seconds(), "s", most=1)
    evidence = ours(home, "audit evidence " + json.loads(home.run("run list --json"))["runs"][0]["grant_id"])
    report("evidence of those 4,000 entries, memory", evidence.megabytes(), "MB", most=50)
    plant(home.site / "tree", 100_000)
    report("searching 100,000 files for exclusions", ours(home, "check -- grep -r x tree", bearer).seconds(), "s", most=1)


def snapshots(folder: Path) -> None:
    home = repository(folder, 5000)
    starting, status = interleaved(30, ours(home, "start -- true"), Job(["git", "status"], home))
    ratio("start -- true : git status, 5,000 files", starting, status, most=10)
    home = repository(folder, 100_000)
    # The command's last act is to note the time. What follows is the last snapshot, and the end of the run.
    edit = "for n in 0 1 2 3 4 5 6 7 8 9; do echo more >> part$n/file$((n * 100)).txt; done; : > ../edited"
    editing, looking = Job([BINARY, "start", "--unconfined", "--", "sh", "-c", edit], home), Job(["git", "status"], home)
    rounds = []
    for _ in range(6):
        editing.seconds()
        rounds.append((time.time() - (home.root / "edited").stat().st_mtime, looking.seconds()))
    assert json.loads(home.run("run diff --stat --json"))["changes"]["changed"] == 10, "the snapshot missed a change"
    snapshot, status = (median(column) for column in zip(*rounds[1:]))
    ratio("snapshot : git status, 10 of 100,000 files", snapshot, status, most=3)


def main() -> None:
    own = (process, writers, server, scale, verify, strain, snapshots)
    parts = {part.__name__: part for part in (*own, *calls.PARTS, *start.PARTS, *box.PARTS, *broker.PARTS, *lent.PARTS, *wrap.PARTS)}
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("part", nargs="*", help=f"any of {', '.join(parts)}; by default all")
    parser.add_argument("--keep", type=Path, help="keep the ledgers in this folder, and use those that it has")
    arguments = parser.parse_args()
    if unknown := set(arguments.part) - set(parts):
        parser.error(f"there is no part {unknown.pop()}")
    needs: dict[str, tuple[str, ...]] = {"process": ("sqlite3",), "inside": ("sqlite3", "opa"), "long_run": ("sqlite3", "opa")}
    needs |= {"server": ("opa", "wrk", "ssh-keygen"), "relay": ("script",), "boxed": ("srt", "cc", "make", "curl")}
    programs = {"time", "git", *(program for part in arguments.part or parts for program in needs.get(part, ()))}
    if lacking := sorted(name for name in programs if not shutil.which(name)):
        parser.error(f"install {', '.join(lacking)}")
    if "DELEGATION" not in os.environ:
        subprocess.run(["cargo", "build", "--release", "--locked"], cwd=PROJECT, check=True)
    # /tmp is often in memory, where a sync costs nothing.
    with tempfile.TemporaryDirectory(dir="/var/tmp") as scratch:
        for name in arguments.part or parts:
            parts[name]((arguments.keep or Path(scratch)).resolve())
    sys.exit(f"missed: {'; '.join(missed)}" if missed else 0)


if __name__ == "__main__":
    main()
