"""A token endpoint on loopback whose refresh tokens work once each, beginning with `refresh-0`.

The first line out is the port. Each later line is the verdict on one refresh.
"""

import base64
import json
from http.server import BaseHTTPRequestHandler, HTTPServer
from urllib.parse import parse_qsl


def expired_jwt(serial: int) -> str:
    """An access token that has expired, so that every harness which reads it has to refresh."""
    claims = base64.urlsafe_b64encode(json.dumps({"exp": 1, "serial": serial}).encode())
    return f"e30.{claims.decode().rstrip('=')}.c2ln"


class Handler(BaseHTTPRequestHandler):
    serial = 0

    def do_POST(self) -> None:
        text = self.rfile.read(int(self.headers["Content-Length"])).decode()
        request = json.loads(text) if text.startswith("{") else dict(parse_qsl(text))
        is_current = request["refresh_token"] == f"refresh-{Handler.serial}"
        answer: dict[str, object] = {"error": {"code": "refresh_token_reused"}}
        if is_current:
            Handler.serial += 1
            answer = {"access_token": expired_jwt(Handler.serial), "refresh_token": f"refresh-{Handler.serial}"}
        print("refreshed" if is_current else "reused", flush=True)
        self.send_response(200 if is_current else 401)
        self.send_header("Content-Type", "application/json")
        self.end_headers()
        self.wfile.write(json.dumps(answer).encode())


if __name__ == "__main__":
    server = HTTPServer(("127.0.0.1", 0), Handler)
    print(server.server_port, flush=True)
    server.serve_forever()
