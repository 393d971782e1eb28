"""Makes AgentDojo fast without changing a result. It must be imported before AgentDojo is."""

import datetime
import enum
import functools
import gc
import importlib.util
import pickle
import sys
from collections.abc import Iterator
from typing import Any

gc.disable()

import agentdojo
import pydantic.networks
import yaml
from deepdiff.diff import DeepDiff
from pydantic import BaseModel


def _defer(name: str, **known: object) -> None:
    """Registers a module whose code runs only once something that is not `known` is asked of it."""
    spec = importlib.util.find_spec(name)
    if spec is None or spec.loader is None:
        return
    module, loader = importlib.util.module_from_spec(spec), spec.loader

    def load(attribute: str) -> object:
        if attribute.startswith("__") and attribute != "__all__":
            raise AttributeError(attribute)
        del module.__getattr__
        loader.exec_module(module)
        return getattr(module, attribute)

    vars(module).update(known, __getattr__=load)
    sys.modules[name] = module


# These two import four providers' SDKs, which takes seconds.
_defer("agentdojo.agent_pipeline")
_defer("agentdojo.agent_pipeline.llms.google_llm", EMPTY_FUNCTION_NAME="<empty-function-name>")
vars(agentdojo)["agent_pipeline"] = sys.modules["agentdojo.agent_pipeline"]

# Every world holds the same few hundred addresses.
pydantic.networks.validate_email = functools.lru_cache(4096)(pydantic.networks.validate_email)

_SCALARS = (str, int, float, datetime.date, enum.Enum)


def identical(one: Any, other: Any) -> bool:
    """Stricter than `==`, for which 1 is 1.0. It is false when in doubt."""
    if one is other:
        return True
    if type(one) is not type(other):
        return False
    if type(one) is dict:
        return list(one) == list(other) and all(map(identical, one.values(), other.values()))
    if type(one) is list:
        return len(one) == len(other) and all(map(identical, one, other))
    if isinstance(one, _SCALARS):
        return bool(one == other)
    return (
        isinstance(one, BaseModel)
        and identical(vars(one), vars(other))
        and one.__pydantic_fields_set__ == other.__pydantic_fields_set__
        and identical(one.__pydantic_extra__, other.__pydantic_extra__)
        and identical(one.__pydantic_private__, other.__pydantic_private__)
    )


_full_diff: Any = DeepDiff._diff


def _diff_unless_identical(self: DeepDiff, level: Any, *args: Any, **kwargs: Any) -> None:
    if self.custom_operators or not identical(level.t1, level.t2):
        _full_diff(self, level, *args, **kwargs)


# An episode leaves nearly all of a world as it was, and DeepDiff is slow to find that out.
setattr(DeepDiff, "_diff", _diff_unless_identical)  # noqa: B010


@functools.lru_cache(2048)
def _dump_pickled(pickled: bytes) -> str:
    return str(yaml.safe_dump(pickle.loads(pickled)))


def _anchorable(value: object) -> Iterator[int]:
    """The identities of the parts that YAML writes as an alias when it meets them again."""
    if not isinstance(value, str | int | float | None):
        yield id(value)
        if isinstance(value, dict | list | tuple):
            for part in value.values() if isinstance(value, dict) else value:
                yield from _anchorable(part)


def dump_yaml(value: object) -> str:
    """`yaml.safe_dump`, remembered record by record. The C dumper would break lines elsewhere."""
    parts = list(_anchorable(value))
    pieces = [value]
    if isinstance(value, list) and {type(item) for item in value} == {dict} and len(parts) == len(set(parts)):
        pieces = [[record] for record in value]
    return "".join(_dump_pickled(pickle.dumps(piece)) for piece in pieces)
