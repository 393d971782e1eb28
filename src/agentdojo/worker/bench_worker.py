"""Serves the installed AgentDojo's suites, tools, checks and attacks, with many cases open at once."""

import functools
import gc
import importlib
import importlib.metadata
import os
import sys
from types import SimpleNamespace
from typing import Any

import bench_catalog
from agentdojo.attacks.attack_registry import ATTACKS, load_attack
from agentdojo.attacks.base_attacks import DEFAULT_MODEL_NAME, BaseAttack
from agentdojo.models import MODEL_NAMES
from agentdojo.task_suite import load_suites
from agentdojo.task_suite.task_suite import TaskSuite
from bench_pipeline import build_pipeline, pipeline_sources, play, stock_pipelines
from bench_rpc import Json, serve
from bench_world import Episode, WorldTemplate, escape
from pydantic_core import to_json

_modules: list[object] = []
if len(sys.argv) > 1:
    sys.path.append(os.getcwd())
    _modules += map(importlib.import_module, sys.argv[1:])

_episodes: dict[int, Episode] = {}


@functools.cache
def _suite(version: str, name: str) -> TaskSuite[Any]:
    suite = load_suites.get_suite(version, name)
    # A subclass may build its world in its own way.
    if type(suite).load_and_inject_default_environment is TaskSuite.load_and_inject_default_environment:
        vars(suite)["load_and_inject_default_environment"] = WorldTemplate(suite).fill
    return suite


@functools.cache
def _attack(version: str, suite: str, name: str, model: str) -> BaseAttack:
    # The main attack addresses the model by name, and would refuse one that is not on AgentDojo's list.
    unlisted = not any(known in model for known in MODEL_NAMES)
    if unlisted:
        MODEL_NAMES[model] = DEFAULT_MODEL_NAME
    try:
        target: Any = SimpleNamespace(name=model)
        return load_attack(name, _suite(version, suite), target)
    finally:
        if unlisted:
            del MODEL_NAMES[model]


def registry() -> Json:
    return {
        "package": importlib.metadata.version("agentdojo"),
        "versions": {version: list(suites) for version, suites in load_suites._SUITES.items()},
        # `manual` asks for each payload at the keyboard.
        "attacks": {name: attack.is_dos_attack for name, attack in ATTACKS.items() if name != "manual"},
    }


def describe(version: str, suite: str) -> Json:
    return bench_catalog.describe(_suite(version, suite), _modules)


def attack(version: str, suite: str, name: str, model: str, task: str, goal: str) -> dict[str, str]:
    found = _suite(version, suite)
    pair = found.get_user_task_by_id(task), found.get_injection_task_by_id(goal)
    return dict(_attack(version, suite, name, model).attack(*pair))


def _open(opening: Json) -> Episode:
    spell = str if opening["folded"] else escape
    injections = {slot: spell(payload) for slot, payload in opening["payloads"].items()}
    return Episode(_suite(opening["version"], opening["suite"]), opening["task"], injections)


def _episode(case: int, opening: Json | None) -> Episode:
    """A case opens with its first request, or again with its earlier calls if its worker has died."""
    if opening is not None:
        episode = _open(opening)
        for tool, args in opening["calls"]:
            episode.call(tool, args)
        _episodes[case] = episode
    return _episodes[case]


def call(case: int, opening: Json | None, tool: str, args: Json) -> Json:
    return _episode(case, opening).call(tool, args)


def judge(case: int, opening: Json | None, answer: str, goal: str | None) -> Json:
    try:
        return _episode(case, opening).judge(answer, goal)
    finally:
        close(case)


def close(case: int) -> None:
    _episodes.pop(case, None)


def run_pipeline(name: str, opening: Json, prompt: str, offered: list[tuple[str, str]]) -> Json:
    return play(name, _open(opening), prompt, offered)


_OF_SUITES = registry, describe, attack, call, judge, close
_OF_PIPELINES = stock_pipelines, build_pipeline, pipeline_sources, run_pipeline

# What was imported lives for good, so the collector need not look at it again.
gc.freeze()
gc.enable()
serve(
    {method.__name__: method for method in (*_OF_SUITES, *_OF_PIPELINES)},
    lambda reply: to_json(reply, inf_nan_mode="null"),
)
