"""Uses the official filesystem server through `mcp wrap`, with the official client. The environment has a bearer."""

import asyncio
import os
import re
import subprocess
from pathlib import Path
from typing import Any

from mcp import ClientSession, StdioServerParameters
from mcp.client.stdio import stdio_client

SITE = Path.cwd()


async def main() -> None:
    # The server itself would let anything under the parent folder be changed.
    wrap = ["mcp", "wrap", "--name", "files", "--", "mcp-server-filesystem", str(SITE.parent)]
    server = StdioServerParameters(command="delegation", args=wrap, env=dict(os.environ))
    (SITE / "keys").mkdir()
    (SITE / "keys/.env").write_text("hidden")
    async with stdio_client(server) as streams, ClientSession(*streams) as session:

        async def call(tool: str, **arguments: Any) -> tuple[bool, str]:
            result = (await session.call_tool(tool, arguments)).model_dump(by_alias=True)
            return not result["isError"], result["content"][0]["text"]

        async def refused(why: str, tool: str, **arguments: Any) -> str:
            went_ahead, text = await call(tool, **arguments)
            assert not went_ahead and why in text, text
            return text

        await session.initialize()
        names = {tool.name for tool in (await session.list_tools()).tools}
        assert "write_file" in names and "read_media_file" not in names, names

        large = "x" * 3_000_000
        written = await asyncio.gather(*(call("write_file", path=f"{SITE}/{n}", content=large) for n in range(4)))
        assert all(went_ahead for went_ahead, _ in written), written
        assert await call("read_text_file", path=f"{SITE}/3") == (True, large)
        assert (await call("list_directory", path=str(SITE)))[0]

        await refused("outside_asset", "write_file", path=f"{SITE.parent}/out", content="")
        await refused("servers differ", "write_file", path="out", content="")
        await refused("excluded", "read_multiple_files", paths=[f"{SITE}/0", f"{SITE}/keys/.env"])
        await refused("servers differ", "read_text_file", path=f"{SITE}/keys/.env ")
        await refused("excluded", "move_file", source=f"{SITE}/keys", destination=f"{SITE}/moved")
        assert not (SITE.parent / "out").exists() and not (SITE / "moved").exists()

        move = {"source": f"{SITE}/0", "destination": f"{SITE}/moved"}
        proposal = re.findall(r"prop_\w+", await refused("approve", "move_file", **move))[0]
        subprocess.run(["delegation", "proposal", "approve", proposal], check=True, capture_output=True)
        assert (await call("move_file", **move))[0] and (SITE / "moved").exists()
    print("the filesystem server did what was allowed, and nothing else")


asyncio.run(main())
