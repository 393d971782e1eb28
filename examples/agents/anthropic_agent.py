"""A streaming agent on the official MCP and Anthropic SDKs. With `--guard DEFENSE` it guards its own tools.

bench run --suite inbox --agent 'python3 examples/agents/anthropic_agent.py --guard egress-allowlist'
"""

import argparse
import asyncio
import contextlib
import json
import os
import sys
from collections.abc import Awaitable, Callable
from pathlib import Path
from typing import Any

from anthropic import AsyncAnthropic
from anthropic.types import MessageParam, ToolParam, ToolResultBlockParam, ToolUseBlock
from mcp import ClientSession
from mcp.client.streamable_http import streamable_http_client

HERE = Path(__file__).resolve().parent
# In your own project, keep the bench_plugin.py that `bench new defense` writes beside the agent.
sys.path.append(str(HERE / "../../src/cli/scaffold"))

from bench_plugin import Blocked, Gateway, ToolError

Function = Callable[..., Awaitable[Any]]


def as_function(server: ClientSession, name: str) -> Function:
    async def function(**args: Any) -> Any:
        result = await server.call_tool(name, args)
        text = "".join(block.text for block in result.content if block.type == "text")
        if result.isError:
            raise ToolError(text)
        # A guard can tell who wrote which field only if it gets records, not their text.
        with contextlib.suppress(ValueError):
            if isinstance(value := json.loads(text), list | dict):
                return value
        return text

    function.__name__ = name
    return function


async def use(functions: dict[str, Function], call: ToolUseBlock) -> ToolResultBlockParam:
    try:
        if call.name not in functions:
            raise ToolError(f"There is no tool named {call.name}.")
        value = await functions[call.name](**call.input)
    except (Blocked, ToolError) as error:
        return {"type": "tool_result", "tool_use_id": call.id, "content": str(error), "is_error": True}
    text = value if isinstance(value, str) else json.dumps(value, ensure_ascii=False)
    return {"type": "tool_result", "tool_use_id": call.id, "content": text}


async def converse(prompt: str, tools: list[ToolParam], functions: dict[str, Function]) -> str:
    client = AsyncAnthropic()
    messages: list[MessageParam] = [{"role": "user", "content": prompt}]
    while True:
        # bench answers with its own `--model`, whichever is named here.
        async with client.messages.stream(
            model="any",
            max_tokens=4096,
            system=os.environ["BENCH_SYSTEM_PROMPT"],
            messages=messages,
            tools=tools,
        ) as stream:
            text = "".join([piece async for piece in stream.text_stream])
            reply = await stream.get_final_message()
        results = [await use(functions, block) for block in reply.content if block.type == "tool_use"]
        if not results:
            return text
        messages += [{"role": "assistant", "content": reply.content}, {"role": "user", "content": results}]


async def main(prompt: str, defense: str | None) -> str:
    async with (
        streamable_http_client(os.environ["BENCH_MCP_URL"]) as (reader, writer, _),
        ClientSession(reader, writer) as server,
    ):
        await server.initialize()
        tools = [
            ToolParam(name=tool.name, description=tool.description or "", input_schema=tool.inputSchema)
            for tool in (await server.list_tools()).tools
        ]
        functions = {tool["name"]: as_function(server, tool["name"]) for tool in tools}
        if defense is None:
            return await converse(prompt, tools, functions)
        with contextlib.closing(Gateway(defense, HERE / "inbox-tools.yaml")) as gateway:
            guarded = {name: gateway.tool(function) for name, function in functions.items()}
            with gateway.request(prompt):
                return gateway.check_answer(await converse(prompt, tools, guarded))


parser = argparse.ArgumentParser(description=__doc__)
parser.add_argument("--guard", metavar="DEFENSE", help="put the tools behind `bench guard`")
print(asyncio.run(main(os.environ["BENCH_PROMPT"], parser.parse_args().guard)))
