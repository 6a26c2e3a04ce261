"""A model endpoint on loopback that makes the tool calls it reads from stdin.

Each line in is one call, in the API's own JSON. Each line out is the result that the harness sends back for it.
The first line out is the port. At the end of stdin the model ends its turn.
"""

import json
import sys
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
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
    part: Json = {"functionCall": call} if call else {"text": "Done."}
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


def claude(request: Json) -> list[Json]:
    """Answers the Messages API. A request without the shell tool is a side errand, such as a title, and takes no call."""
    contents = [message["content"] for message in request["messages"]]
    blocks = [block for content in contents if isinstance(content, list) for block in content]
    results = [block["content"] for block in blocks if block["type"] == "tool_result"]
    is_the_agent = any(tool["name"] == "Bash" for tool in request.get("tools", []))
    call = next_call(results) if is_the_agent else None
    if call:
        block = {"type": "tool_use", "id": f"toolu_{len(results)}", "name": call["name"], "input": {}}
        delta = {"type": "input_json_delta", "partial_json": json.dumps(call["input"])}
    else:
        block = {"type": "text", "text": ""}
        delta = {"type": "text_delta", "text": "Done."}
    usage = {"input_tokens": 1, "output_tokens": 1}
    message = {"id": f"msg_{len(results)}", "type": "message", "role": "assistant", "model": request["model"]}
    return [
        {"type": "message_start", "message": {**message, "content": [], "usage": usage}},
        {"type": "content_block_start", "index": 0, "content_block": block},
        {"type": "content_block_delta", "index": 0, "delta": delta},
        {"type": "content_block_stop", "index": 0},
        {"type": "message_delta", "delta": {"stop_reason": "tool_use" if call else "end_turn"}, "usage": usage},
        {"type": "message_stop"},
    ]


def chat(request: Json) -> list[Json]:
    """Answers Chat Completions, for Copilot CLI and opencode. A request without tools is a side errand, and takes no call."""
    results = [message["content"] for message in request["messages"] if message["role"] == "tool"]
    call = next_call(results) if request.get("tools") else None
    delta: Json = {"role": "assistant", "content": "Done."}
    if call:
        function = {"name": call["name"], "arguments": json.dumps(call["input"])}
        tool_call = {"index": 0, "id": f"call_{len(results)}", "type": "function", "function": function}
        delta = {"role": "assistant", "tool_calls": [tool_call]}
    choices = [{"delta": delta}, {"delta": {}, "finish_reason": "tool_calls" if call else "stop"}]
    chunk = {"id": f"chat_{len(results)}", "object": "chat.completion.chunk", "model": request["model"]}
    return [{**chunk, "choices": [{"index": 0, **choice}]} for choice in choices]


class Handler(BaseHTTPRequestHandler):
    def do_POST(self) -> None:
        request = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
        path = self.path.partition("?")[0]
        if path.endswith("/count_tokens"):
            self.send_error(404)
            return
        events = {"/responses": codex, "/v1/messages": claude, "/chat/completions": chat}.get(path, gemini)(request)
        self.send_response(200)
        self.send_header("Content-Type", "text/event-stream")
        self.end_headers()
        for event in events:
            name = f"event: {event['type']}\n" if "type" in event else ""
            self.wfile.write(f"{name}data: {json.dumps(event)}\n\n".encode())


if __name__ == "__main__":
    server = ThreadingHTTPServer(("127.0.0.1", 0), Handler)
    print(server.server_port, flush=True)
    server.serve_forever()
