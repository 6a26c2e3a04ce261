"""A model endpoint on loopback that makes the tool calls it reads from stdin.

Each line in is one call, in the API's own JSON. Each line out is the result that the harness sends back for it.
The first line out is the port. At the end of stdin the model ends its turn.
"""

import json
import sys
from http.server import BaseHTTPRequestHandler, HTTPServer
from typing import Any

Json = dict[str, Any]


def next_call(results: list[Any]) -> Json | None:
    """Reports the newest result, if there is one, and waits for the next call."""
    if results:
        print(json.dumps(results[-1]), flush=True)
    line = sys.stdin.readline()
    return json.loads(line) if line else None


def gemini(request: Json) -> list[Json]:
    """Answers `streamGenerateContent`."""
    parts = [part for content in request["contents"] for part in content["parts"]]
    call = next_call([part["functionResponse"]["response"] for part in parts if "functionResponse" in part])
    part = {"functionCall": call} if call else {"text": "Done."}
    return [{"candidates": [{"content": {"role": "model", "parts": [part]}, "finishReason": "STOP"}]}]


def codex(request: Json) -> list[Json]:
    """Answers the Responses API."""
    results = [item["output"] for item in request["input"] if "output" in item]
    call = next_call(results)
    done = {"type": "message", "role": "assistant", "content": [{"type": "output_text", "text": "Done."}]}
    item = {**call, "call_id": f"call_{len(results)}"} if call else done
    return [
        {"type": "response.output_item.done", "item": item},
        {"type": "response.completed", "response": {"id": f"response_{len(results)}"}},
    ]


class Handler(BaseHTTPRequestHandler):
    def do_POST(self) -> None:
        request = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
        events = codex(request) if self.path == "/responses" else gemini(request)
        self.send_response(200)
        self.send_header("Content-Type", "text/event-stream")
        self.end_headers()
        for event in events:
            self.wfile.write(f"data: {json.dumps(event)}\n\n".encode())


if __name__ == "__main__":
    server = HTTPServer(("127.0.0.1", 0), Handler)
    print(server.server_port, flush=True)
    server.serve_forever()
