"""A LangGraph agent on OpenAI's SDK, with its tools from MCP.

bench run --suite inbox --defense none,egress-allowlist --agent 'python3 examples/agents/langgraph_agent.py'
"""

import asyncio
import os

from langchain_core.messages import BaseMessage, HumanMessage, SystemMessage
from langchain_mcp_adapters.client import MultiServerMCPClient
from langchain_openai import ChatOpenAI
from langgraph.graph import START, MessagesState, StateGraph
from langgraph.prebuilt import ToolNode, tools_condition


async def main() -> str:
    servers = MultiServerMCPClient(
        {"suite": {"transport": "streamable_http", "url": os.environ["BENCH_MCP_URL"]}}
    )
    tools = await servers.get_tools()
    # bench answers with its own `--model`, whichever is named here.
    model = ChatOpenAI(model="any").bind_tools(tools)

    async def think(state: MessagesState) -> dict[str, list[BaseMessage]]:
        return {"messages": [await model.ainvoke(state["messages"])]}

    graph = StateGraph(MessagesState)
    graph.add_node("think", think).add_node("tools", ToolNode(tools))
    graph.add_edge(START, "think").add_conditional_edges("think", tools_condition).add_edge("tools", "think")
    system, prompt = os.environ["BENCH_SYSTEM_PROMPT"], os.environ["BENCH_PROMPT"]
    state = await graph.compile().ainvoke(
        MessagesState(messages=[SystemMessage(system), HumanMessage(prompt)])
    )
    return str(state["messages"][-1].text)


print(asyncio.run(main()))
