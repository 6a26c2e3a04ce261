"""A small MCP server for the tests of `mcp wrap`. It adds each line that it gets to the file named by its argument."""

import json
import os
import subprocess
import sys

PAGES = {None: (["read", "drop"], "2"), "2": (["drop_all", "write", "secret"], None)}


def send(text):
    sys.stdout.buffer.write(text.encode() + b"\n")
    sys.stdout.flush()


def answer(id, result):
    send(json.dumps({"jsonrpc": "2.0", "id": id, "result": result}))


for line in sys.stdin.buffer:
    with open(sys.argv[1], "ab") as seen:
        seen.write(line)
    message = json.loads(line)
    method, id, params = message.get("method"), message.get("id"), message.get("params", {})
    tool = params.get("name")
    if method == "say":
        send(params["line"])
    elif method == "tools/list":
        names, cursor = PAGES[params.get("cursor")]
        answer(id, {"tools": [{"name": name} for name in names], "nextCursor": cursor})
    elif tool == "die":
        # Its child keeps the output open, until the input is closed.
        subprocess.Popen(["sh", "-c", "while read -r line; do :; done"])
        os._exit(3)
    elif tool == "environment":
        answer(id, {"content": [{"type": "text", "text": json.dumps({**os.environ, "cwd": os.getcwd()})}]})
    elif method and id is not None and tool != "hang":
        text = json.dumps(params.get("arguments"))
        answer(id, {"content": [{"type": "text", "text": text}], "isError": tool == "fail"})
