"""Runs the worker's modules, which `bench` hands over in a variable so that it leaves no files."""

import sys

# Python would otherwise look in the current folder before the standard library.
sys.path[:] = [folder for folder in sys.path if folder]

import importlib.util
import json
import os
import types

if importlib.util.find_spec("agentdojo") is None:
    sys.exit("No module named 'agentdojo'")

for name, source in json.loads(os.environ.pop("BENCH_WORKER")):
    sys.modules[name] = module = types.ModuleType(name)
    exec(compile(source, f"{name}.py", "exec"), vars(module))  # noqa: S102
