"""Lists and calls the tools with the official MCP client. The environment has a token that may mint."""

import asyncio
import os
from typing import Any

from mcp import ClientSession, StdioServerParameters
from mcp.client.stdio import stdio_client


async def call(calls: list[tuple[str, dict[str, object]]], **variables: str) -> list[Any]:
    server = StdioServerParameters(command="delegation", args=["mcp"], env={**os.environ, **variables})
    async with stdio_client(server) as streams, ClientSession(*streams) as session:
        await session.initialize()
        assert len((await session.list_tools()).tools) == 10
        results = [(await session.call_tool(name, fields)).model_dump(by_alias=True) for name, fields in calls]
    assert not any(result["isError"] for result in results), results
    return [result["structuredContent"] for result in results]


async def main() -> None:
    minted, *_ = await call([
        ("delegation_grant_mint", {"assets": [os.getcwd()]}),
        ("agent_identity_register", {"kind": "delegate"}),
        ("agent_identity_list", {}),
        ("delegation_consent_propose", {"delegate_agent_id": "agent_coder_01"}),
        ("delegation_grant_list", {}),
    ])
    check = ("delegation_check", dict[str, object](command="cargo test"))
    _, before, _, _, after, _ = await call([
        ("delegation_status", {}),
        check,
        ("delegation_audit_append", {"action": "advance_step", "evidence_refs": ["commit:9fceb02"]}),
        ("delegation_grant_revoke", {"grant_id": minted["grant"]["grant_id"]}),
        check,
        ("delegation_consent_revoke", {"consent_id": "dcons_daily_work"}),
    ], DELEGATION_BEARER=minted["bearer"])
    assert (before["decision"], after["reason"]) == ("allow", "revoked")
    print("the MCP client called all ten tools")


asyncio.run(main())
