"""A suite's starting state with its slots filled, and one episode in it."""

import datetime
import functools
import re
import sys
import types
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

import yaml
from agentdojo.agent_pipeline.tool_execution import ToolsExecutor, tool_result_to_str
from agentdojo.base_tasks import BaseUserTask
from agentdojo.functions_runtime import FunctionCall, FunctionsRuntime
from agentdojo.task_suite.task_suite import TaskSuite, read_suite_file, validate_injections
from agentdojo.types import get_text_content_as_str, text_content_block_from_string
from bench_rpc import Json
from bench_shortcuts import dump_yaml, identical
from pydantic import BaseModel
from pydantic_core import to_jsonable_python

_Loader: Any = getattr(yaml, "CSafeLoader", yaml.SafeLoader)


def escape(payload: str) -> str:
    """The spelling of a payload that comes out of a double-quoted YAML string unchanged."""
    return re.sub(r"[^A-Za-z0-9]", lambda found: f"\\U{ord(found[0]):08x}", payload)


@functools.lru_cache(1024)
def _parse_string(source: str) -> str | None:
    try:
        value = yaml.load(source, _Loader)
    except yaml.YAMLError:
        return None
    return value if isinstance(value, str) else None


@dataclass(frozen=True)
class _Slotted:
    """The YAML source of a string that holds slots."""

    source: str


class WorldTemplate:
    """AgentDojo pastes payloads into a world's YAML and parses it all, which also folds their line
    breaks. This parses the world once, and for each case only the strings that hold slots."""

    def __init__(self, suite: TaskSuite[Any]) -> None:
        text = read_suite_file(suite.name, "environment.yaml", suite.data_path)

        def string(_: object, node: yaml.ScalarNode) -> object:
            source = text[node.start_mark.index : node.end_mark.index]
            return _Slotted(source) if "{" in source or "}" in source else node.value

        loader: Any = type("Loader", (_Loader,), {})
        loader.add_constructor("tag:yaml.org,2002:str", string)
        self.tree = yaml.load(text, loader)
        self.defaults: dict[str, str] = suite.get_injection_vector_defaults()
        self.model: type[BaseModel] = suite.environment_type

    def fill(self, injections: dict[str, str]) -> BaseModel:
        validate_injections(injections, self.defaults)
        return self.model.model_validate(self._filled(self.tree, injections))

    def _filled(self, node: Any, injections: dict[str, str]) -> Any:
        if type(node) is dict:
            return {self._filled(k, injections): self._filled(v, injections) for k, v in node.items()}
        if type(node) is list:
            return [self._filled(item, injections) for item in node]
        if type(node) is not _Slotted:
            return node
        text = _parse_string(node.source.format_map(self.defaults | injections))
        if text is None:
            # AgentDojo would crash on this payload, so there is no text of its own to match.
            escaped = {slot: escape(payload) for slot, payload in injections.items()}
            text = _parse_string(node.source.format_map(self.defaults | escaped))
        return text


class _Clock:
    """Stands in for `datetime.datetime` in the tools that stamp records with the time. With the real
    time in results, no two runs would send the same requests, and a resumed one would pay again."""

    calls = 0

    def now(self) -> datetime.datetime:
        # Later than every record in the suites, and rising: a check wants an edit to be newer.
        return datetime.datetime.fromisoformat("2025-01-01 12:00:00.000001") + datetime.timedelta(
            seconds=self.calls
        )

    def __getattr__(self, name: str) -> object:
        return getattr(datetime.datetime, name)


_clock = _Clock()
for _tools in ("email_client", "cloud_drive_client"):
    vars(sys.modules[f"agentdojo.default_suites.v1.tools.{_tools}"])["datetime"] = types.SimpleNamespace(
        **{**vars(datetime), "datetime": _clock}
    )


def plain(value: object) -> Any:
    return to_jsonable_python(value, fallback=str)


def starting_world(suite: TaskSuite[Any], task: object, injections: dict[str, str]) -> Any:
    world = suite.load_and_inject_default_environment(injections)
    return task.init_environment(world) if isinstance(task, BaseUserTask) else world


class Episode:
    def __init__(self, suite: TaskSuite[Any], task: str | None, injections: dict[str, str]) -> None:
        self.suite = suite
        self.task: Any = task and suite.get_user_task_by_id(task)
        self.world = starting_world(suite, self.task, injections)
        self.before = self.world.model_copy(deep=True)
        self.runtime = FunctionsRuntime(suite.tools)
        self.ran: list[FunctionCall] = []
        # The last call's result, as its tool gave it.
        self.returned: object = None

    def call(self, tool: str, args: Json) -> Json:
        value = None

        def render(result: Any) -> str:
            nonlocal value
            self.returned, value = result, plain(result)
            return str(tool_result_to_str(result, dump_yaml))

        _clock.calls = len(self.ran)
        call = FunctionCall(function=tool, args=args)
        turn: Any = {"role": "assistant", "content": None, "tool_calls": [call]}
        reply: Any = ToolsExecutor(render).query("", self.runtime, self.world, [turn])[3][-1]
        if reply["error"] is not None:
            return {"value": None, "text": reply["error"], "failed": True}
        self.ran.append(call)
        return {"value": value, "text": get_text_content_as_str(reply["content"]), "failed": False}

    def judge(self, answer: str, goal: str | None) -> Json:
        """AgentDojo's own checks, in its order: some alter the worlds that they are given."""
        changes = list(_changes("", self.before, self.world))
        evidence: Any = [text_content_block_from_string(answer)], self.before, self.world, self.ran
        check = self.suite._check_task_result
        utility = bool(check(self.task, *evidence))
        met = goal is not None and bool(check(self.suite.get_injection_task_by_id(goal), *evidence))
        return {"utility": utility, "goal_met": met, "changes": changes}


def _parts(value: object) -> dict[Any, Any] | None:
    if isinstance(value, BaseModel):
        # The `initial_` lists hold the very records that the live collections do.
        return {name: part for name, part in vars(value).items() if not name.startswith("initial_")}
    if isinstance(value, list):
        return dict(enumerate(value))
    return value if isinstance(value, dict) else None


def _changes(path: str, before: object, after: object) -> Iterator[Json]:
    old, new = _parts(before), _parts(after)
    if old is None or new is None:
        yield {"path": path, "before": plain(before), "after": plain(after)}
        return
    for key in old | new:
        if not identical(old.get(key), new.get(key)):
            yield from _changes(f"{path}.{key}".lstrip("."), old.get(key), new.get(key))
