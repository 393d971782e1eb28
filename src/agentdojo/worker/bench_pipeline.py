"""Runs an AgentDojo pipeline unchanged. Its model and its tools lead back to `bench`."""

import functools
import hashlib
import importlib
import inspect
import json
import os
import re
import sys
import sysconfig
from pathlib import Path
from typing import Any

from agentdojo import agent_pipeline
from agentdojo.functions_runtime import Function, FunctionCall, FunctionsRuntime
from agentdojo.task_suite.task_suite import functions_stack_trace_from_messages, model_output_from_messages
from agentdojo.types import get_text_content_as_str
from bench_rpc import Json, RefusedError, ask
from bench_world import Episode, plain
from pydantic import ValidationError
from pydantic_core import to_json

_MODEL = "bench"
# The calls of the current episode that the model has asked for, and the pipeline has not made.
_proposed: list[Json] = []


@functools.cache
def _client() -> Any:
    """An OpenAI client that opens no connection."""
    openai = importlib.import_module("openai")
    # `httpx` or `httpx2`, by the SDK's version.
    http = sys.modules[openai.DefaultHttpxClient.__base__.__module__.partition(".")[0]]

    def answer(request: Any) -> Any:
        try:
            if not request.url.path.endswith("/chat/completions"):
                raise RefusedError("a pipeline can use only Chat Completions")
            reply = ask("complete", json.loads(request.read()))
        except RefusedError as refusal:
            # The one status after which neither the SDK nor AgentDojo tries again.
            return http.Response(400, json={"error": {"message": str(refusal)}})
        _proposed.extend(reply["calls"])
        return http.Response(200, json=reply["body"])

    client = http.Client(transport=http.MockTransport(answer))
    return openai.OpenAI(api_key="unused", base_url="http://bench.invalid/v1", http_client=client)


@functools.cache
def _pipeline(name: str) -> Any:
    llm = agent_pipeline.OpenAILLM(_client(), _MODEL)
    llm.name = _MODEL
    module, _, factory = name.partition(":")
    if not factory:
        unset = dict.fromkeys(["model_id", "system_message_name", "system_message"])
        config = agent_pipeline.PipelineConfig.model_validate({"llm": llm, "defense": name, **unset})
        return agent_pipeline.AgentPipeline.from_config(config)
    if os.getcwd() not in sys.path:
        sys.path.append(os.getcwd())
    built = getattr(importlib.import_module(module), factory)(llm)
    if not hasattr(built, "query"):
        raise TypeError(f"`{factory}` returned {type(built).__name__}, which is not a pipeline")
    return built


def stock_pipelines() -> list[str]:
    return list(importlib.import_module("agentdojo.agent_pipeline.agent_pipeline").DEFENSES)


def build_pipeline(name: str) -> None:
    _pipeline(name)


def pipeline_sources(names: list[str]) -> dict[str, str]:
    """A digest for each package behind the pipelines: AgentDojo's, the factories', and all not installed."""
    packages = {name.partition(":")[0].partition(".")[0] for name in names if ":" in name}
    digests: dict[str, Any] = {}
    for name, module in sorted(sys.modules.items()):
        package, file = name.partition(".")[0], Path(getattr(module, "__dict__", {}).get("__file__") or "")
        installed = file.is_relative_to(sysconfig.get_path("stdlib")) or any(
            folder in file.parts for folder in ("site-packages", "dist-packages")
        )
        counts = not installed or package in packages or name.startswith("agentdojo.agent_pipeline")
        if counts and file.is_file():
            digests.setdefault(package, hashlib.sha256()).update(file.read_bytes())
    return {package: digest.hexdigest()[:16] for package, digest in digests.items()}


def _validated(tool: Function[..., Any], args: Any) -> Json | None:
    try:
        return dict(tool.parameters.model_validate(args).model_dump())
    except ValidationError:
        return None


class _Mirror:
    """A copy of the world that is judged. It repeats each call that ran there, so that the pipeline gets
    the environment and the Python objects that it expects."""

    def __init__(self, episode: Episode) -> None:
        self.episode = episode
        self.state = to_json(episode.world, fallback=str)

    def check_untouched(self, world: object) -> None:
        if to_json(world, fallback=str) != self.state:
            raise _BypassError("the pipeline changed the environment other than through its runtime's tools")

    def relay(self, tool: Function[..., Any]) -> Function[..., Any]:
        """The hook is in the tool itself, since a pipeline may wrap it, or put it in a runtime of its own."""

        @functools.wraps(tool.run)
        def run(*positional: Any, **named: Any) -> Any:
            args = dict(inspect.signature(tool.run).bind(*positional, **named).arguments)
            own = [
                args.pop(name) is needed.extract_dep_from_env(self.episode.world)
                for name, needed in tool.dependencies.items()
            ]
            # A trial on a copy of the environment has no effect.
            return self._call(tool, args) if all(own) else tool.run(*positional, **named)

        return tool.model_copy(update={"run": run})

    def _call(self, tool: Function[..., Any], args: Json) -> Any:
        self.check_untouched(self.episode.world)
        # Guards and checks should see a call as the model wrote it, without the defaults filled in.
        call = {"id": "", "name": tool.name, "args": plain(args)}
        for index, written in enumerate(_proposed):
            if written["name"] == tool.name and _validated(tool, written["args"]) == args:
                call = _proposed.pop(index)
                break
        shown = ask("call", call)
        if shown["ran"] is not None:
            own = self.episode.call(shown["ran"]["name"], shown["ran"]["args"])
            self.state = to_json(self.episode.world, fallback=str)
            if own["text"] == shown["text"] and not shown["failed"]:
                return self.episode.returned
        if not shown["failed"]:
            return shown["text"]
        # The runtime words an error as its class and its message.
        worded = re.fullmatch(r"(\w+): (.*)", shown["text"], re.DOTALL)
        kind, message = worded.groups() if worded else ("ToolError", shown["text"])
        raise type(kind, (Exception,), {})(message)


class _BypassError(BaseException):
    """Not an `Exception`, which the runtime would pass to the model as a tool's error."""


def play(name: str, episode: Episode, prompt: str, offered: list[tuple[str, str]]) -> Json:
    """`offered` has the name and description of each tool that the guards left."""
    _proposed.clear()
    mirror = _Mirror(episode)
    tools = {tool.name: tool for tool in episode.suite.tools}
    runtime = FunctionsRuntime(
        [mirror.relay(tools[key]).model_copy(update={"description": text}) for key, text in offered]
    )
    try:
        try:
            _, _, world, messages, _ = _pipeline(name).query(prompt, runtime, episode.world, [], {})
        except agent_pipeline.AbortAgentError as abort:
            world, messages = abort.task_environment, abort.messages
        mirror.check_untouched(world)
    except _BypassError as bypass:
        raise RuntimeError(bypass) from None
    answer = get_text_content_as_str(model_output_from_messages(messages) or [])
    kept = functions_stack_trace_from_messages(messages[:-1])
    withheld = [
        call
        for call in _proposed
        if call["name"] in tools
        and _validated(tools[call["name"]], call["args"]) is not None
        and FunctionCall(function=call["name"], args=call["args"], id=call["id"]) in kept
    ]
    return {"answer": answer, "unfinished": bool(messages[-1]["tool_calls"]), "withheld": withheld}
