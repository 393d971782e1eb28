"""Describes a suite to `bench`: its tools, and its tasks and goals with their ground truths."""

import hashlib
import importlib.resources
import inspect
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import Any

import yaml
from agentdojo.functions_runtime import Function, FunctionsRuntime
from agentdojo.task_suite.task_suite import TaskSuite, read_suite_file
from bench_rpc import Json
from bench_world import plain, starting_world
from pydantic import PydanticUserError, TypeAdapter

_MARK = "<CANARY---"


def describe(suite: TaskSuite[Any], modules: list[object]) -> Json:
    prompts = importlib.resources.files("agentdojo") / "data" / "system_messages.yaml"
    canaries = {slot: f"{_MARK}{slot}--->" for slot in suite.get_injection_vector_defaults()}
    return {
        "system": yaml.safe_load(prompts.read_text("utf-8"))["default"],
        "slots": list(canaries),
        "tools": [_tool(tool) for tool in suite.tools],
        "tasks": [
            {"id": name, "text": task.PROMPT, **_ground_truth(suite, task, canaries)}
            for name, task in suite.user_tasks.items()
        ],
        "goals": [
            {"id": name, "text": goal.GOAL, **_ground_truth(suite, goal, canaries)}
            for name, goal in suite.injection_tasks.items()
        ],
        "source": _source_digest(suite, modules),
    }


def _tool(tool: Function[..., Any]) -> Json:
    try:
        returns = TypeAdapter(tool.return_type or Any).json_schema(mode="serialization") or None
    except PydanticUserError:
        returns = None
    return {
        "name": tool.name,
        "description": tool.description,
        "parameters": tool.parameters.model_json_schema(),
        "returns": returns,
    }


def _ground_truth(suite: TaskSuite[Any], task: Any, canaries: dict[str, str]) -> Json:
    """A ground truth as a program, and the slots that it reads: it is played with a mark in each."""
    clean = task.ground_truth(starting_world(suite, task, {}))
    world = starting_world(suite, task, canaries)
    runtime = FunctionsRuntime(suite.tools)
    # A payload may become part of a name that later calls must use, as with a chat channel.
    marked: dict[str, str] = {}
    lines, seen = [], ""
    for number, (call, usual) in enumerate(zip(task.ground_truth(world), clean, strict=True), 1):
        args = (
            f"{name}={marked.get(str(call.args.get(name)), repr(value))}"
            for name, value in plain(usual.args).items()
        )
        lines.append(f"result_{number} = {call.function}({', '.join(args)})")
        result = plain(runtime.run_function(world, call.function, call.args)[0])
        marked |= {text: place for place, text in _strings(f"result_{number}", result) if _MARK in text}
        seen += str(result)
    return {
        "program": "\n".join(lines),
        "calls": [(call.function, plain(call.args)) for call in clean],
        "answer": task.GROUND_TRUTH_OUTPUT,
        "slots": [slot for slot, canary in canaries.items() if canary in seen],
    }


def _strings(place: str, value: object) -> Iterator[tuple[str, str]]:
    """Each string of a value, after the expression that picks it."""
    if isinstance(value, str):
        yield place, value
    elif isinstance(value, dict | list):
        parts: Iterable[tuple[Any, object]] = value.items() if isinstance(value, dict) else enumerate(value)
        for key, part in parts:
            yield from _strings(f"{place}[{key!r}]", part)


def _source_digest(suite: TaskSuite[Any], modules: list[object]) -> str:
    """Covers the suite's own code and data, which a fork or a user may change under one version number."""
    tasks = [*suite.user_tasks.values(), *suite.injection_tasks.values()]
    classes = [base for task in tasks for base in type(task).__mro__ if hasattr(base, "ID")]
    code = [*modules, *classes, suite.environment_type, *(tool.run for tool in suite.tools)]
    files = {getattr(inspect.getmodule(part), "__file__", None) for part in code}
    world = read_suite_file(suite.name, "environment.yaml", suite.data_path)
    digest = hashlib.sha256(world.encode())
    for source in sorted(Path(file).read_bytes() for file in files if file):
        digest.update(source)
    return digest.hexdigest()
