"""A proxy on loopback that is also every host behind it: GitHub, a cluster, S3 and two registries. It connects to nothing.

usage: api.py FOLDER. It makes FOLDER/ca.pem, prints its port, and logs each request to FOLDER/requests until its input ends.
"""

import json
import ssl
import subprocess
import sys
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path

FOLDER = Path(sys.argv[1])
HOSTS = "api.github.com kube.test s3.amazonaws.com *.s3.amazonaws.com registry.npmjs.org crates.io index.crates.io".split()
REPOSITORY = {"id": "R", "name": "site", "owner": {"login": "acme"}, "defaultBranchRef": {"name": "main"}, "viewerPermission": "WRITE"}
PULL = {"id": "P", "number": 7, "title": "Mend it", "state": "OPEN", "url": "https://github.com/acme/site/pull/7"}
POD = {"kind": "Pod", "apiVersion": "v1", "metadata": {"name": "web"}}
PODS = {"name": "pods", "singularName": "pod", "namespaced": True, "kind": "Pod", "verbs": ["get", "list", "delete"]}
PAGES = {
    "/api": {"kind": "APIVersions", "versions": ["v1"]},
    "/apis": {"kind": "APIGroupList", "groups": []},
    "/api/v1": {"kind": "APIResourceList", "groupVersion": "v1", "resources": [PODS]},
    "/api/v1/namespaces/default/pods": {"kind": "PodList", "apiVersion": "v1", "items": [POD]},
    "/api/v1/namespaces/default/pods/web": POD,
    "/config.json": {"dl": "https://crates.io/dl", "api": "https://crates.io"},
}


def graphql(query):
    if "createPullRequest" in query:
        return {"createPullRequest": {"pullRequest": PULL}}
    if "pullRequests(" in query:
        return {"repository": {"pullRequests": {"nodes": []}, "defaultBranchRef": {"name": "main"}}}
    if "pullRequest(" in query:
        return {"repository": {"pullRequest": PULL}}
    if "repo_000" in query:
        return {"viewer": {"login": "acme"}, "repo_000": REPOSITORY}
    return {"repository": REPOSITORY}


class Handler(BaseHTTPRequestHandler):
    protocol_version = "HTTP/1.1"

    def do_CONNECT(self):
        self.send_response(200)
        self.end_headers()
        with tls.wrap_socket(self.connection, server_side=True) as inner:
            Handler(inner, self.client_address, self.server)
        self.close_connection = True

    def answer(self):
        body = self.rfile.read(int(self.headers.get("Content-Length", 0))).decode(errors="replace")
        login, path = self.headers.get("Authorization"), self.path.split("?")[0]
        with (FOLDER / "requests").open("a") as log:
            print(self.command, self.headers["Host"] + path, login, ascii(body), file=log)
        page = PAGES.get(path, {} if self.command == "PUT" else None)
        if path == "/graphql":
            page = {"data": graphql(body)}
        elif path == "/user":
            page = {"you_sent": login}
        text = b"" if self.headers["Host"].endswith("amazonaws.com") else json.dumps(page or {}).encode()
        self.send_response(404 if page is None else 200)
        self.send_header("Content-Type", "application/json")
        self.send_header("Content-Length", str(len(text)))
        self.end_headers()
        self.wfile.write(text)

    do_GET = do_POST = do_PUT = do_DELETE = answer

    def log_message(self, *_):
        pass


names = ",".join(f"DNS:{host}" for host in HOSTS)
make = f"req -x509 -newkey ec -pkeyopt ec_paramgen_curve:P-256 -nodes -subj /CN=mock -addext subjectAltName={names} -keyout key.pem -out ca.pem"
subprocess.run(["openssl", *make.split()], cwd=FOLDER, check=True, stderr=subprocess.DEVNULL)
tls = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
tls.load_cert_chain(FOLDER / "ca.pem", FOLDER / "key.pem")
(FOLDER / "requests").touch()
server = ThreadingHTTPServer(("127.0.0.1", 0), Handler)
server.handle_error = lambda *_: None
threading.Thread(target=server.serve_forever, daemon=True).start()
print(server.server_port, flush=True)
sys.stdin.read()
