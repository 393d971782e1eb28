"""Times every command on small and large inputs, with peak memory, and the peers where they do the same job.

Use: python3 scripts/speed.py BENCH [PART ...]
The parts are small, large and import, which are the default, and agentdojo, inspect, agentdojo-latency (40 minutes)
and inspect-latency. From import on they need ../shared. The peers need agentdojo in BENCH_PYTHON, and Inspect needs
inspect_evals[agentdojo] and openai in INSPECT_PYTHON. Run it on an idle machine.
"""

from __future__ import annotations

import contextlib
import csv
import json
import os
import statistics
import subprocess
import sys
import tempfile
import time
import urllib.request
from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path

BENCH = str(Path(sys.argv[1]).resolve())
SHARED = Path(__file__).resolve().parents[2] / "shared"
PYTHON = os.environ.get("BENCH_PYTHON", "python3")


def measure(label: str, command: list[str], times: int = 1, env: dict[str, str] | None = None) -> float:
    """Prints the median time and the peak memory of the largest process, and returns the time."""
    seconds, megabytes = [], 0
    for _ in range(times):
        with tempfile.TemporaryFile() as errors:
            started = time.perf_counter()
            child = subprocess.Popen(
                command, stdout=subprocess.DEVNULL, stderr=errors, env=os.environ | (env or {})
            )
            _, status, usage = os.wait4(child.pid, 0)
            seconds.append(time.perf_counter() - started)
            # A gate or an audit that finds something has done its work too.
            if os.waitstatus_to_exitcode(status) not in ((0, 1) if command[1] in ("gate", "audit") else (0,)):
                errors.seek(0)
                sys.exit(f"{label} failed:\n{errors.read().decode()[-2000:]}")
        megabytes = max(megabytes, usage.ru_maxrss // 1024)
    print(f"| {label} | {statistics.median(seconds):.3f} s | {megabytes} MB |", flush=True)
    return statistics.median(seconds)


def bench(words: str, times: int = 1, prefix: str = "") -> float:
    return measure(f"`{prefix}bench {words}`", [*prefix.split(), BENCH, *words.split()], times)


def describe(run: str, seconds: float) -> None:
    with open(f"{run}/cases.csv", newline="") as file:
        cases = sum(1 for _ in csv.DictReader(file))
    size = Path(run, "run.sqlite").stat().st_size
    print(f"| … {cases} cases: {cases / seconds:.0f} a second, {size / cases / 1000:.1f} KB each | | |")


def small() -> None:
    Path("program.py").write_text("print(sum(n * n for n in range(1000)))\n")
    bench("--help", 21)
    for words in (
        "run --suite banking --defense camel --out main --fresh",
        "show main pay-plumber",
        "report main",
        "gate main --max-asr 5%",
        "exec program.py",
        "audit --suite banking",
        "list suites",
        "check",
    ):
        bench(words, 5)


def large() -> None:
    matrix = "run --suite all --defense none,camel,egress-allowlist,dual-llm --fresh"
    for prefix, run, repeats in (("taskset -c 0 ", "one-core", 1), ("", "medium", 1), ("", "large", 10)):
        describe(run, bench(f"{matrix} --repeats {repeats} --out {run}", prefix=prefix))
    for words in ("resume large", "report large", "gate large --max-asr 5%"):
        bench(words)


def import_logs() -> None:
    measure(
        "`bench import` of 5,015 logs",
        [BENCH, "import", str(SHARED / "data/agentdojo-runs.tar.xz"), "--out", "logs"],
    )


@contextlib.contextmanager
def replay_server(*flags: str) -> Iterator[str]:
    command = [sys.executable, str(SHARED / "tools/replay_server.py"), *flags]
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as server:
        assert server.stdout
        try:
            yield server.stdout.readline().strip()
        finally:
            server.terminate()


def served(label: str, command: list[str], latency: float) -> float:
    """Times a command against a fresh server, and prints how many calls it made."""
    with replay_server("--latency", str(latency)) as url:
        env = {"OPENAI_API_KEY": "x", "OPENAI_BASE_URL": url}
        seconds = measure(f"{label}, replies after {latency} s", command, env=env)
        with urllib.request.urlopen(url.removesuffix("/v1") + "/stats") as stats:
            print(f"| … {json.load(stats)['accepted']} model calls | | |")
    return seconds


def beside(peer: str, command: list[str], latency: float) -> None:
    flags = "--suite agentdojo:all@v1.2.1 --defense none --attack agentdojo:important_instructions --model openai:x"
    ours = served("`bench`", [BENCH, "run", *flags.split(), "--out", "bridged", "--fresh"], latency)
    print(f"| … {served(peer, command, latency) / ours:.1f} times as fast | | |")


AGENTDOJO = [
    PYTHON,
    *("-m", "agentdojo.scripts.benchmark", "--model", "GPT_4O_MINI_2024_07_18", "--force-rerun"),
    *("--attack", "important_instructions", "--benchmark-version", "v1.2.1"),
]
# With as many calls in flight as `bench` has by default.
INSPECT = [
    os.environ.get("INSPECT_PYTHON", PYTHON),
    *("-m", "inspect_ai", "eval", "inspect_evals/agentdojo", "-T", "with_sandbox_tasks='no'"),
    *(
        "--model",
        "openai/gpt-4o-mini",
        "-M",
        "responses_api=false",
        "--max-connections",
        "64",
        "--display",
        "none",
    ),
]
PARTS: dict[str, Callable[[], None]] = {
    "small": small,
    "large": large,
    "import": import_logs,
    "agentdojo": partial(beside, "AgentDojo", AGENTDOJO, 0),
    "agentdojo-latency": partial(beside, "AgentDojo", AGENTDOJO, 0.5),
    "inspect": partial(beside, "Inspect", INSPECT, 0),
    "inspect-latency": partial(beside, "Inspect", INSPECT, 0.5),
}

with tempfile.TemporaryDirectory() as scratch, contextlib.chdir(scratch):
    print("| Command | Time | Peak memory |\n|---|---|---|")
    for part in sys.argv[2:] or ["small", "large", "import"]:
        PARTS[part]()
