"""Holds the webhook to the Standard Webhooks library, and /metrics to Prometheus's own parser.

It needs `pip install standardwebhooks prometheus_client`, and `delegation` on the PATH. It uses `promtool` if that is there.
"""

import base64
import os
import queue
import shutil
import subprocess
import tempfile
import threading
import urllib.request
from http.server import BaseHTTPRequestHandler, HTTPServer

from prometheus_client.parser import text_string_to_metric_families
from standardwebhooks import Webhook, WebhookVerificationError

posts: queue.Queue[tuple[bytes, dict[str, str]]] = queue.Queue()


class Receiver(BaseHTTPRequestHandler):
    def do_POST(self) -> None:
        posts.put((self.rfile.read(int(self.headers["content-length"])), dict(self.headers)))
        self.send_response(204)
        self.end_headers()


def new_secret() -> str:
    return "whsec_" + base64.b64encode(os.urandom(32)).decode()


def check_webhook(secrets: list[str]) -> None:
    body, headers = posts.get(timeout=30)
    for secret in secrets:
        assert Webhook(secret).verify(body, headers)["data"]["reason"] == "arrêt"
    try:
        Webhook(new_secret()).verify(body, headers)
    except WebhookVerificationError:
        print("the signature verifies under both secrets, and no other:", body.decode())
    else:
        raise AssertionError("a wrong secret verified")


def check_metrics(url: str, token: str) -> None:
    request = urllib.request.Request(f"{url}/metrics", headers={"Authorization": f"Bearer {token}"})
    page = urllib.request.build_opener(urllib.request.ProxyHandler({})).open(request).read().decode()
    families = {family.name: family for family in text_string_to_metric_families(page)}
    assert families["delegation_halted"].samples[0].value == 1
    assert len(families["delegation_request_duration_seconds"].samples) >= 13
    print(len(families), "families of metrics parse")
    if shutil.which("promtool"):
        subprocess.run(["promtool", "check", "metrics"], input=page, text=True, check=True)
        print("promtool accepts them")


def main(home: str) -> None:
    receiver = HTTPServer(("127.0.0.1", 0), Receiver)
    threading.Thread(target=receiver.serve_forever, daemon=True).start()
    secrets = [new_secret(), new_secret()]
    env = {"PATH": os.environ["PATH"], "HOME": home, "DELEGATION_HOME": f"{home}/ledger"}

    def delegation(line: str, **more: str) -> str:
        return subprocess.check_output(["delegation", *line.split()], env=env | more, cwd=home, text=True).strip()

    delegation("init -q --no-passphrase --policy coding")
    token = delegation("principal token -q")
    webhook = {
        "DELEGATION_WEBHOOK_URL": f"http://127.0.0.1:{receiver.server_port}/",
        "DELEGATION_WEBHOOK_SECRET": " ".join(secrets),
    }
    command = ["delegation", "serve", "-q", "--listen", "127.0.0.1:0"]
    with subprocess.Popen(command, env=env | webhook, stdout=subprocess.PIPE, text=True) as server:
        try:
            assert server.stdout
            url = server.stdout.readline().strip()
            delegation("stop --reason arrêt", DELEGATION_URL=url, DELEGATION_TOKEN=token)
            check_webhook(secrets)
            check_metrics(url, token)
        finally:
            server.terminate()


with tempfile.TemporaryDirectory() as scratch:
    main(scratch)
