"""What the box costs: to start, to build in, to download through, and to end."""

import json
import socket
import subprocess
import threading
import time
from pathlib import Path
from statistics import median

from home import BINARY, Home, repository
from timing import Job, interleaved, ours, peak_megabytes, ratio, report

GIGABYTE = 10**9


def starting(home: Home) -> None:
    settings = home.root / ".srt-settings.json"
    rules = {"denyRead": [], "allowWrite": ["."], "denyWrite": []}
    settings.write_text(json.dumps({"network": {"allowedDomains": [], "deniedDomains": []}, "filesystem": rules}))
    boxed, peer = interleaved(20, ours(home, "start -- true"), Job(["srt", "true"], home))
    ratio("srt true : start -- true", peer, boxed, least=4)


def building(home: Home) -> None:
    """Eight C files with make. The time is the build's own, without the start of the box."""
    function = "int f{0}_{1}(int x) {{ for (int i = 0; i < x; i++) x = x * {1} + (x >> i) % 7; return x; }}\n"
    for file in range(8):
        (home.site / f"{file}.c").write_text("#include <stdio.h>\n" + "".join(function.format(file, n) for n in range(60)))
    (home.site / "Makefile").write_text("CFLAGS = -O2\nall: $(patsubst %.c,%.o,$(wildcard *.c))\n")
    build = ["sh", "-c", "date +%s.%N; make -sB; date +%s.%N"]

    def seconds(command: list[str]) -> float:
        told = subprocess.check_output(command, env=home.env, cwd=home.site, stderr=subprocess.DEVNULL, text=True)
        began, ended = map(float, told.split())
        return ended - began

    rounds = [(seconds([BINARY, "start", "-q", "--", *build]), seconds(build)) for _ in range(7)]
    inside, outside = (median(column) for column in zip(*rounds))
    ratio("a build, in the box : outside", inside, outside, most=1.03)


def send_gigabytes(server: socket.socket) -> None:
    piece = bytes(GIGABYTE // 1000)
    while True:
        with server.accept()[0] as connection:
            connection.recv(1 << 16)
            connection.sendall(f"HTTP/1.1 200 OK\r\nContent-Length: {GIGABYTE}\r\nConnection: close\r\n\r\n".encode())
            for _ in range(1000):
                connection.sendall(piece)


def downloading(home: Home) -> None:
    server = socket.create_server(("127.0.0.1", 0))
    threading.Thread(target=send_gigabytes, args=[server], daemon=True).start()
    host = f"localhost:{server.getsockname()[1]}"
    # With no exceptions, curl asks the gate for loopback too.
    fetch = f"curl -fsS --noproxy '' -p -o /dev/null -w '%{{size_download}} %{{speed_download}}\\n' http://{host}/"
    rates, peak = [], 0.0
    for _ in range(3):
        command = [BINARY, "start", "-q", "--allow-host", host, "--", "sh", "-c", f"{fetch}; read _"]
        with subprocess.Popen(command, env=home.env, cwd=home.site, stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True) as run:
            assert run.stdout
            gated = run.stdout.readline().split()
            peak = max(peak, peak_megabytes(run.pid))
            run.communicate("\n")
        direct = subprocess.check_output(["sh", "-c", fetch], env=home.env, text=True).split()
        assert int(gated[0]) == int(direct[0]) == GIGABYTE, (gated, direct)
        rates.append((float(gated[1]), float(direct[1])))
    through, without = (median(column) for column in zip(*rates))
    report("1 GB through the gate : direct", through / without, "x", least=0.5, detail=f"{through / 1e6:.0f} : {without / 1e6:.0f} MB/s")
    report("the supervisor meanwhile, memory", peak, "MB", most=30)


def revoking(home: Home) -> None:
    """The command ignores SIGTERM. Its output closes only when its last process has gone."""
    waits = []
    for _ in range(10):
        command = [BINARY, "start", "-q", "--", "sh", "-c", "trap '' TERM; setsid sleep 600 & echo up; wait"]
        with subprocess.Popen(command, env=home.env, cwd=home.site, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL) as run:
            assert run.stdout and run.stdout.readline()
            home.run("grant revoke " + home.run("grant list --status active"))
            revoked = time.perf_counter()
            run.stdout.read()
            waits.append(time.perf_counter() - revoked)
    report("from revoke to the last process gone", max(waits), "s", most=1, detail="the slowest of 10")


def boxed(folder: Path) -> None:
    for measure in (starting, building, downloading, revoking):
        measure(repository(folder, 100))


PARTS = (boxed,)
