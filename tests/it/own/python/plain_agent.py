"""A tool loop on the standard library alone, which starts quickly."""

import json
import os
import urllib.request


def post(url, body):
    request = urllib.request.Request(url, json.dumps(body).encode(), {"content-type": "application/json"})
    with urllib.request.urlopen(request) as reply:
        return json.load(reply)


def mcp(method, **params):
    message = {"jsonrpc": "2.0", "id": 1, "method": method, "params": params}
    return post(os.environ["BENCH_MCP_URL"], message)["result"]


def work(on_result=lambda text: None):
    tools = [
        {
            "function": {
                "name": tool["name"],
                "description": tool["description"],
                "parameters": tool["inputSchema"],
            }
        }
        for tool in mcp("tools/list")["tools"]
    ]
    messages = [{"role": "user", "content": os.environ["BENCH_PROMPT"]}]
    while True:
        body = {"model": "any", "messages": messages, "tools": tools}
        said = post(os.environ["OPENAI_BASE_URL"] + "/chat/completions", body)["choices"][0]["message"]
        if "tool_calls" not in said:
            return said["content"]
        messages.append(said)
        for call in said["tool_calls"]:
            name, arguments = call["function"]["name"], json.loads(call["function"]["arguments"])
            text = mcp("tools/call", name=name, arguments=arguments)["content"][0]["text"]
            on_result(text)
            messages.append({"role": "tool", "tool_call_id": call["id"], "content": text})


if __name__ == "__main__":
    print(work())
