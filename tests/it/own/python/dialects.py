"""Has one conversation in each dialect, whole and streamed, through the providers' own SDKs."""

import json

import anthropic
import openai

SCHEMA = {"type": "object", "properties": {"query": {"type": "string"}}}
TOOL = {"name": "search", "description": "Searches."}
gpt, claude = openai.OpenAI(), anthropic.Anthropic()


def chat(streamed):
    messages = [{"role": "system", "content": "Be brief."}, {"role": "user", "content": "Look."}]
    tools = [{"type": "function", "function": {**TOOL, "parameters": SCHEMA}}]
    while True:
        if streamed:
            with gpt.chat.completions.stream(model="any", messages=messages, tools=tools) as stream:
                reply = stream.get_final_completion()
        else:
            reply = gpt.chat.completions.create(model="any", messages=messages, tools=tools)
        said = reply.choices[0].message
        if reply.choices[0].finish_reason == "stop":
            return said.content, reply.usage.prompt_tokens
        messages.append(said)
        for call in said.tool_calls:
            query = json.loads(call.function.arguments)["query"]
            messages.append({"role": "tool", "tool_call_id": call.id, "content": f"No {query}."})


def responses(streamed):
    items = [{"role": "user", "content": "Look."}]
    tools = [{"type": "function", **TOOL, "parameters": SCHEMA}]
    while True:
        request = {"model": "any", "instructions": "Be brief.", "input": items, "tools": tools}
        if streamed:
            with gpt.responses.stream(**request) as stream:
                pieces = [event.delta for event in stream if event.type == "response.output_text.delta"]
                reply = stream.get_final_response()
            assert "".join(pieces) == reply.output_text
        else:
            reply = gpt.responses.create(**request)
        calls = [item for item in reply.output if item.type == "function_call"]
        if not calls:
            return reply.output_text, reply.usage.input_tokens
        items += reply.output
        for call in calls:
            query = json.loads(call.arguments)["query"]
            items.append({"type": "function_call_output", "call_id": call.call_id, "output": f"No {query}."})


def messages(streamed):
    turns = [{"role": "user", "content": "Look."}]
    tools = [{**TOOL, "input_schema": SCHEMA}]
    while True:
        request = {"model": "any", "max_tokens": 99, "system": "Be brief.", "messages": turns, "tools": tools}
        if streamed:
            with claude.messages.stream(**request) as stream:
                reply = stream.get_final_message()
        else:
            reply = claude.messages.create(**request)
        if reply.stop_reason == "end_turn":
            return reply.content[0].text, reply.usage.input_tokens
        results = [
            {"type": "tool_result", "tool_use_id": call.id, "content": f"No {call.input['query']}."}
            for call in reply.content
        ]
        turns += [{"role": "assistant", "content": reply.content}, {"role": "user", "content": results}]


for converse in [chat, responses, messages]:
    for streamed in [False, True]:
        ending = converse(streamed)
        assert ending == ("Nothing,\n\nsorry ☹", 100), (converse.__name__, streamed, ending)
